#include "schedule/slices.h"

#include "schedule/tuning.h"

static bool offsets_vary_with_j(const Index *index)
{
    return sum_varies_along(index->offset, COLS) || sum_varies_along(index->base, COLS);
}

static bool moves_evenly(const Index *col)
{
    const int64_t period = col->modulus * col->divisor;
    if (col->axis != COLS || !col->scale || offsets_vary_with_j(col) ||
        (period % OVERHANG != 0 && period < SHORTEST_ODD_PERIOD))
        return false;
    return col->divisor == 1
               ? col->scale >= -LARGEST_SLICE_SCALE && col->scale <= LARGEST_SLICE_SCALE
               : col->scale == 1 && (OVERHANG % col->divisor == 0 || col->divisor % OVERHANG == 0);
}

int stride_of(const Region *slice)
{
    const int scale = (int)slice->origin[COLS].scale;
    return scale < 0 ? -scale : scale;
}

bool fits_slice(const StagePlan *plan, const Region *region)
{
    const Domain domain = plan->stage->domain;
    const Index *const row = &region->origin[ROWS];
    const Index *const col = &region->origin[COLS];
    if (is_one(domain.cols) || (row->scale && row->axis == COLS) || offsets_vary_with_j(row) ||
        !moves_evenly(col) || (col->divisor > 1 && !is_one_element(region)))
        return false;
    const int extras = extent_of(region->reach[COLS]) - stride_of(region);
    const int64_t elements =
        (int64_t)extent_of(region->reach[ROWS]) * (stride_of(region) + (extras > 0 ? extras : 0));
    return extras <= MOST_SLICE_EXTRAS &&
           elements * element_bytes(region->array) <= LARGEST_SLICE_BYTES;
}

bool spell_source(Arena *arena, Input *input)
{
    const Region *const region = input->region;
    const Value *source[RANK];
    FOR_EACH_DIMENSION (d) {
        Index index = region->origin[d];
        if (is_one_element(region))
            index.offset.constant += region->reach[d].low;
        source[d] = without_variables(arena, spell_index(arena, &index));
        if (!source[d])
            return false;
    }
    memcpy(input->source, source, sizeof source);
    if (region->origin[COLS].divisor > 1)
        input->dividend = without_variables(arena, spell_dividend(arena, &region->origin[COLS]));
    return true;
}
