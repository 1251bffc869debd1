/* Which schedule a kernel gets, and how many elements each thread takes. */
#include "emit/plan.h"

enum {
    PACK_BYTES = 16,
    MOST_UNROLLED_COST = 2600, /* of a thread's elements together: it bounds the compile time */
    MOST_PATCH_WORDS = 40      /* of registers */
};

/* What a kernel moves for each element of its domain. */
typedef struct Traffic {
    int widest; /* of what a pack must hold a whole number of */
    int loaded, stored, per_column;
    int cost;
    bool has_patch, has_gather, transposes, uses_j;
} Traffic;

static int larger(int a, int b) { return a > b ? a : b; }
static int smaller(int a, int b) { return a < b ? a : b; }

/* Three channels fill three packs between them. */
static int grain_of(const Array *array)
{
    return array->channels == 3 ? array->type->bytes : element_bytes(array);
}

static void count_stage(Traffic *traffic, const Stage *stage)
{
    FOR_EACH (Input, input, stage->inputs) {
        const bool is_streamed = input->access == ACCESS_ELEMENT || input->access == ACCESS_PATCH;
        /* A row that is broadcast comes from the cache, and may take four accesses for a pack. */
        if (input->array && input->access == ACCESS_PER_COLUMN) {
            traffic->widest = larger(traffic->widest, grain_of(input->array) / 4);
            traffic->per_column += element_bytes(input->array);
        }
        if (input->array && (is_streamed || input->access == ACCESS_COARSE))
            traffic->widest = larger(traffic->widest, grain_of(input->array) >> input->shift[COLS]);
        if (input->array && is_streamed && !comes_from_patch(stage, input))
            traffic->loaded += element_bytes(input->array);
        traffic->uses_j |= input->access == ACCESS_INDEX && input->dimension == COLS;
    }
    FOR_EACH (const Store, store, stage->stores) {
        traffic->widest = larger(traffic->widest, grain_of(store->array));
        traffic->stored += element_bytes(store->array);
    }
    traffic->cost = larger(traffic->cost, stage->cost + 4 * stage->reductions.count);
    traffic->has_patch |= stage->has_patch;
    traffic->has_gather |= stage->has_gather;
    traffic->transposes |= stage->transposes;
}

static Traffic traffic_of(const Kernel *kernel)
{
    Traffic total = {.widest = 1};
    FOR_EACH (Stage, stage, kernel->stages) {
        Traffic traffic = total;
        traffic.loaded = 0;
        if (same_domain(stage->domain, kernel->stages.items[0]->domain))
            count_stage(&traffic, stage);
        traffic.loaded = larger(traffic.loaded, total.loaded);
        total = traffic;
    }
    return total;
}

static int patch_words(const Stage *stage, int height, int width)
{
    int words = 0;
    FOR_EACH (Input, input, stage->inputs) {
        if (input->access != ACCESS_PATCH)
            continue;
        const Array *const array = input->array;
        const int sides = (input->reach[COLS].high - input->reach[COLS].low) * array->channels *
                          larger(array->type->bytes / 4, 1);
        words += (height + input->reach[ROWS].high - input->reach[ROWS].low) *
                 (width * element_bytes(array) / 4 + sides);
    }
    return words;
}

/* The most packs, up to `most`, that keep `bytes_wanted` or less in flight for a thread. */
static int packs_for(const Traffic *traffic, int width, int bytes_wanted, int most)
{
    int packs = 1;
    while (packs < most && 2 * packs * width * larger(traffic->loaded, 1) <= bytes_wanted &&
           2 * packs * width * traffic->cost <= MOST_UNROLLED_COST && 2 * packs * width <= 32)
        packs *= 2;
    return packs;
}

static Tiling stencil_tiling(const Stage *stage, const Traffic *traffic, int width)
{
    int height = is_one(stage->domain.rows) ? 1 : 4;
    while (height > 1 && (patch_words(stage, height, width) > MOST_PATCH_WORDS ||
                          height * width * traffic->cost > MOST_UNROLLED_COST))
        height /= 2;
    return (Tiling){SCHEDULE_STACKS, height, width};
}

static void choose_elementwise(Kernel *kernel, const Traffic *traffic, int width)
{
    const Stage *const stage = kernel->stages.items[0];
    const bool reduces = stage->axis == AXIS_ALL;
    if (is_lengths(stage->domain.cols) && !stage->is_flat) {
        kernel->tiling = (Tiling){reduces ? SCHEDULE_LONG_JAGGED : SCHEDULE_JAGGED,
                                  width > 4 ? 1 : packs_for(traffic, width, 32, 2), width};
        if (traffic->uses_j)
            kernel->fallback = (Tiling){SCHEDULE_LONG_JAGGED, 1, smaller(width, 4)};
    } else if (traffic->has_patch) {
        kernel->tiling = stencil_tiling(stage, traffic, width);
        kernel->fallback = (Tiling){SCHEDULE_PACKS, kernel->tiling.packs > 1, width};
    } else if (traffic->transposes) {
        kernel->tiling = (Tiling){SCHEDULE_SQUARES, packs_for(traffic, width, 64, 2), width};
        kernel->fallback = (Tiling){SCHEDULE_PACKS, 1, width};
    } else {
        const bool has_large_packs = larger(traffic->stored, traffic->per_column) * width > 32;
        const int packs = reduces ? packs_for(traffic, width, 64, 4)
                                  : packs_for(traffic, width, 32, has_large_packs ? 1 : 2);
        kernel->tiling = (Tiling){SCHEDULE_PACKS, packs, width};
        if (width > 1 && !is_lengths(stage->domain.cols))
            kernel->fallback = (Tiling){SCHEDULE_PACKS, packs_for(traffic, 1, 32, 4), 1};
    }
    if (reduces)
        kernel->fallback.packs = 0;
}

void choose_tiling(Kernel *kernel)
{
    const Stage *const first = kernel->stages.items[0];
    const Traffic traffic = traffic_of(kernel);
    int width = larger(PACK_BYTES / traffic.widest, 1);
    /* Neighbouring threads' gathers should fall in few cache lines. */
    if (traffic.has_gather)
        width = smaller(width, traffic.transposes ? 4 : 8);
    while (width > 1 && width * traffic.cost > MOST_UNROLLED_COST)
        width /= 2;

    if (first->axis == AXIS_NONE || first->axis == AXIS_ALL) {
        choose_elementwise(kernel, &traffic, width);
        return;
    }
    /* A column reduction keeps a reducer for each element of a pack. */
    while (first->axis == AXIS_EACH_COLUMN && width > 1 && width * first->reductions.count > 16)
        width /= 2;
    const int packs = traffic.has_patch ? 1 : packs_for(&traffic, width, 64, 4);
    kernel->tiling =
        (Tiling){first->axis == AXIS_EACH_ROW ? SCHEDULE_ROWS : SCHEDULE_COLUMNS, packs, width};
}
