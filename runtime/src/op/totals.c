#include "op/totals.h"

#include "call/domain.h"
#include "cpu/own_sums.h"
#include "cpu/settling.h"

enum {
    FLOAT32_ODDS =
        128, /* about so many additions go straight to a float32, before it has a total */
    LEAST_SLOTS = 1024,
    MOST_COPIES = 16,
    MOST_COPIED_SLOTS = 8192,
    /* Up to these, a total for each scalar takes less time than a hash table. */
    SCALARS_FOR_A_SLOT = 4,
    FEW_SCALARS_ON_A_GPU = 1 << 19
};

/* At most, or infinity where loops make that unknown. */
static double additions_to(const c2d_binding *binding, int index)
{
    const c2d_op *const op = binding->op;
    double most_elements = 0;
    for (const c2d_stage *stage = op->stages; stage < op->stages + op->stage_count; stage++) {
        const c2d_domain domain = c2d_domain_of(binding, stage->planes, stage->rows, stage->cols);
        most_elements = fmax(most_elements, c2d_elements_in_all_planes(domain));
    }
    const int each = op->operands[index].additions;
    return each == C2D_MANY_ADDITIONS ? INFINITY : most_elements * each;
}

/* Without their memory. Returns whether they are a hash table. */
static bool plan(c2d_totals *totals, const c2d_binding *binding, int index, const c2d_view *view)
{
    const c2d_type type = c2d_scalar_type(binding->arrays[index].type);
    const int odds = type == C2D_FLOAT32 ? FLOAT32_ODDS : 1;
    const int64_t scalars = (view->end - view->begin) / (int64_t)c2d_type_size(type);
    const double additions = additions_to(binding, index), wanted_slots = 2 * additions / odds;
    int64_t slots = LEAST_SLOTS;
    while ((double)slots < wanted_slots && slots < scalars)
        slots *= 2;
    const bool is_small =
        binding->device == C2D_CUDA && (double)scalars <= fmin(additions, FEW_SCALARS_ON_A_GPU);
    /* The CPU seldom looks into a table of float32, so only threads with copies are better off. */
    const bool is_hashed =
        binding->device == C2D_CPU && type == C2D_FLOAT32
            ? scalars > slots && (double)scalars * 2 * C2D_ADDITIONS_FOR_A_COPIED_SCALAR > additions
            : scalars > SCALARS_FOR_A_SLOT * slots && !is_small;
    int copies = binding->device == C2D_CUDA && !is_hashed ? MOST_COPIES : 1;
    while (copies > 1 && scalars > MOST_COPIED_SLOTS / copies)
        copies /= 2;
    *totals =
        (c2d_totals){.count = is_hashed ? slots : scalars,
                     .copies = copies,
                     .target = scalars ? view->data + (view->begin - (intptr_t)view->data) : NULL,
                     .type = type,
                     .odds = (uint32_t)odds - 1};
    return is_hashed;
}

static void clear(c2d_call *call, const c2d_totals *totals)
{
    if (call->binding.device == C2D_CUDA)
        call->status = c2d_gpu_clear_totals(totals, call->stream);
    else
        c2d_clear_totals_on_cpu(totals);
}

void c2d_open_totals(c2d_call *call, c2d_view *views, c2d_totals *totals)
{
    for (int index = 0; index < call->binding.op->operand_count; index++) {
        if (!call->binding.op->operands[index].additions)
            continue;
        c2d_totals *const own = views[index].totals = &totals[index];
        const bool is_hashed = plan(own, &call->binding, index, &views[index]);
        const int64_t words = own->count * own->copies << is_hashed;
        own->sums = c2d_call_scratch(call, words * (int64_t)sizeof(double));
        if (!own->sums)
            continue;
        own->tags = is_hashed ? (uint64_t *)(own->sums + own->count) : NULL;
        clear(call, own);
    }
}

void c2d_settle_totals(c2d_call *call, const c2d_totals *totals)
{
    for (int index = 0; index < call->binding.op->operand_count; index++) {
        const c2d_totals *const own = &totals[index];
        if (call->status != C2D_OK || !call->binding.op->operands[index].additions || !own->count)
            continue;
        if (call->binding.device == C2D_CUDA)
            call->status = c2d_gpu_settle_totals(own, call->stream);
        else
            c2d_settle_totals_on_cpu(own);
    }
}
