/* The order of a thread's loads. Those that take longest start first, and each waits as late as it
 * can. */
#include "loops/steps.h"
#include "schedule/slices.h"

typedef struct Loader {
    const StagePlan *plan;
    Loads loads;
} Loader;

static void add(Loader *loader, Load load)
{
    Arena *const arena = loader->plan->program->arena;
    PUSH(arena, loader->loads, memcpy(NEW(arena, Load), &load, sizeof load));
}

static void add_inputs(Loader *loader, InputKind first, InputKind last)
{
    FOR_EACH (Input, input, loader->plan->inputs) {
        if (input->kind >= first && input->kind <= last && !input->is_in_register &&
            !(input->array && input->array->is_computed))
            add(loader, (Load){LOAD_INPUT, .input = input});
    }
}

static void add_once_for_array(Loader *loader, LoadKind kind, const Input *input)
{
    FOR_EACH (Load, load, loader->loads) {
        if (load->kind == kind && load->input->array == input->array)
            return;
    }
    add(loader, (Load){kind, .input = input});
}

/* A recurrence has too few threads to hide the time that memory takes. */
static void add_loads_ahead(Loader *loader)
{
    FOR_EACH (Input, input, loader->plan->inputs) {
        if (input->kind <= INPUT_SLICE &&
            same_domain(domain_of(input->array), loader->plan->stage->domain))
            add_once_for_array(loader, LOAD_AHEAD, input);
    }
}

static bool is_small_in_each_plane(const Input *input)
{
    const Array *const array = input->array;
    if (!array || !has_planes(domain_of(array)) || input->bins)
        return false;
    return input->kind == INPUT_PER_COLUMN ||
           (input->kind == INPUT_VIEW && array->rows->kind == SIZE_FIXED &&
            array->cols->kind == SIZE_FIXED);
}

static void add_small_arrays(Loader *loader, const KernelPlan *kernel)
{
    FOR_EACH (StagePlan, plan, kernel->stages) {
        FOR_EACH (Input, input, plan->inputs) {
            if (is_small_in_each_plane(input))
                add_once_for_array(loader, LOAD_SMALL_ARRAY, input);
        }
    }
}

Loads small_arrays_of(const KernelPlan *kernel)
{
    Loader loader = {.plan = kernel->stages.items[0]};
    add_small_arrays(&loader, kernel);
    return loader.loads;
}

/* What depends on a param alone, nvcc computes once for a tile's many elements only if the param
 * was read before the loops. A kernel for planes has a copy of all its arguments anyway. */
bool is_read_early(const StagePlan *plan, const Input *input)
{
    return plan->tiles.count && !plan->stage->is_planar && input->param && !input->param->table;
}

static void finish_tiles(Loader *loader, const KernelPlan *kernel)
{
    const StagePlan *const plan = loader->plan;
    add_small_arrays(loader, kernel);
    add(loader, (Load){.kind = LOAD_AWAIT_TILES});
    FOR_EACH (StagePlan, computed, plan->computed)
        add(loader, (Load){LOAD_COMPUTED_TILE, .computed = computed});
    FOR_EACH (Input, input, plan->arguments) {
        if (is_read_early(plan, input))
            add(loader, (Load){LOAD_PARAM, .input = input});
    }
    /* Planes have many partial tiles. Elsewhere the branch costs more than it saves. */
    if (has_planes(plan->stage->domain) && !plan->stage->reductions.count)
        add(loader, (Load){.kind = LOAD_ENDS_IF_IDLE});
}

Loads order_loads(const KernelPlan *kernel, const StagePlan *plan)
{
    Loader loader = {.plan = plan};
    add_inputs(&loader, INPUT_TILE, INPUT_TILE);
    add_inputs(&loader, INPUT_ELEMENT, INPUT_PER_COLUMN);
    if (kernel->tiling.schedule->finds_rows && is_jagged(plan->stage->domain))
        add(&loader, (Load){.kind = LOAD_ROWS});
    add_inputs(&loader, INPUT_PATCH, INPUT_PATCH);
    add_inputs(&loader, INPUT_PER_ROW, INPUT_SINGLE);
    add_inputs(&loader, INPUT_SLICE, INPUT_SLICE); /* whose origins may need those */
    FOR_EACH (Input, input, plan->inputs) {
        if (input->kind == INPUT_SLICE)
            add(&loader, (Load){LOAD_REST_OF_SLICE, .input = input});
    }
    if (plan->program->op->along != ALONG_NOTHING)
        add_loads_ahead(&loader);
    FOR_EACH (Input, input, plan->inputs) {
        if (input->kind == INPUT_DRAW)
            add(&loader, (Load){LOAD_DRAW, .input = input});
    }
    if (plan->tiles.count)
        finish_tiles(&loader, kernel);
    return loader.loads;
}
