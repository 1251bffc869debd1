#include "cpu/own_sums.h"

#include <stdlib.h>

#include "base/types.h"
#include "cuda2d/element/totals.h"

enum {
    MOST_COPIES = 32,
    HEAD_BYTES = 128 /* for its c2d_totals, and to keep tasks out of each other's lines */
};

/* An operand's copy. Totals stand in for a target that has them. */
typedef struct copy {
    c2d_totals *totals;
    int64_t scalars, scalar_bytes;
    bool is_real;
} copy;

static copy copy_of(const c2d_own_sums *sums, int index)
{
    const c2d_view *const view = &sums->views[index];
    if (sums->binding->op->operands[index].additions)
        return (copy){view->totals, view->totals->count, sizeof(double), true};
    const c2d_type type = c2d_scalar_type(sums->binding->arrays[index].type);
    const int64_t bytes = (int64_t)c2d_type_size(type);
    return (copy){NULL, (view->end - view->begin) / bytes, bytes, type == C2D_FLOAT64};
}

static int64_t bytes_of(copy own)
{
    return (1 + c2d_ceil_div(own.scalars * own.scalar_bytes, HEAD_BYTES)) * HEAD_BYTES;
}

#define FOR_EACH_SUM(index, sums)                                                                  \
    for (int index = 0; (index) < (sums)->binding->op->operand_count; (index)++)                   \
        if ((sums)->operands >> (index)&1)

static void clear(char *place, copy own)
{
    double *const reals = (void *)(place + HEAD_BYTES);
    for (int64_t k = 0; own.is_real && k < own.scalars; k++)
        reals[k] = -0.0;
    if (!own.totals)
        return;
    c2d_totals *const totals = memcpy(place, own.totals, sizeof *totals);
    totals->sums = reals;
}

c2d_own_sums c2d_plan_sums(const c2d_binding *binding, const c2d_plane_work *work)
{
    c2d_own_sums sums = {binding, work->stage->summed, work->args, .tasks = 1};
    if (!sums.operands)
        return sums;
    double scalars = 0;
    FOR_EACH_SUM (index, &sums) {
        const copy own = copy_of(&sums, index);
        scalars +=
            own.scalars && !(own.totals && own.totals->tags) ? (double)own.scalars : INFINITY;
        sums.task_bytes += bytes_of(own);
    }
    const double elements = c2d_elements_in_all_planes(work->domain);
    const double worthwhile = elements / scalars / C2D_ADDITIONS_FOR_A_COPIED_SCALAR;
    sums.tasks = c2d_tasks_for(work->stage->weight, elements,
                               (int64_t)fmax(fmin(worthwhile, MOST_COPIES), 1));
    return sums;
}

void c2d_open_sums(c2d_own_sums *sums)
{
    char *place = sums->memory =
        sums->tasks > 1 ? calloc((size_t)sums->tasks - 1, (size_t)sums->task_bytes) : NULL;
    sums->tasks = place ? sums->tasks : 1;
    for (int64_t task = 1; task < sums->tasks; task++) {
        FOR_EACH_SUM (index, sums) {
            clear(place, copy_of(sums, index));
            place += bytes_of(copy_of(sums, index));
        }
    }
}

void c2d_enter_sums(const c2d_own_sums *sums, int64_t task, void *args)
{
    if (!sums || task == 0)
        return;
    char *place = sums->memory + (task - 1) * sums->task_bytes;
    FOR_EACH_SUM (index, sums) {
        c2d_view *const view = (c2d_view *)args + index;
        const copy own = copy_of(sums, index);
        if (own.totals) {
            view->totals = (void *)place;
        } else {
            view->data = place + HEAD_BYTES + ((intptr_t)view->data - view->begin);
            view->origin = place + HEAD_BYTES + ((intptr_t)view->origin - view->begin);
        }
        place += bytes_of(own);
    }
}

/* A scalar where nothing has landed is left alone, since it may be padding. */
#define ADD_ALL(T, is_nothing)                                                                     \
    for (int64_t k = 0; k < own.scalars; k++) {                                                    \
        const T term = ((const T *)terms)[k];                                                      \
        if (!(is_nothing))                                                                         \
            ((T *)target)[k] = (T)(((T *)target)[k] + term);                                       \
    }

static void add(void *target, const void *terms, copy own)
{
    if (own.is_real)
        ADD_ALL(double, c2d_bits_f64(term) == c2d_bits_f64(-0.0))
    else if (own.scalar_bytes == 8)
        ADD_ALL(uint64_t, !term)
    else if (own.scalar_bytes == 4)
        ADD_ALL(uint32_t, !term)
    else if (own.scalar_bytes == 2)
        ADD_ALL(uint16_t, !term)
    else
        ADD_ALL(uint8_t, !term)
}

void c2d_close_sums(const c2d_own_sums *sums)
{
    const char *place = sums->memory;
    for (int64_t task = 1; task < sums->tasks; task++) {
        FOR_EACH_SUM (index, sums) {
            const c2d_view *const view = &sums->views[index];
            const copy own = copy_of(sums, index);
            add(own.totals ? (void *)own.totals->sums
                           : view->data + (view->begin - (intptr_t)view->data),
                place + HEAD_BYTES, own);
            place += bytes_of(own);
        }
    }
    free(sums->memory);
}
