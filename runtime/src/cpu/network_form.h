/* The networks for one kind of vector. networks.c includes this for each, and defines:
 *
 *     NAMED(name)                a name of this form's own
 *     TARGET                     the attribute that allows its instructions
 *     WORD, LANES                a vector's items, and their number
 *     LEAST(a, b), MOST(a, b)    of each lane
 *
 * A line is sorted if its vectors are, one after the other. Vectors beyond its end count as
 * infinite, so it may have any number. */

#define VECTOR NAMED(vector)
#define INLINED static inline __attribute__((always_inline)) TARGET

typedef WORD VECTOR __attribute__((vector_size(LANES * sizeof(WORD)), may_alias));

INLINED void NAMED(order)(VECTOR *low, VECTOR *high)
{
    const VECTOR a = *low, b = *high;
    *low = (VECTOR)LEAST(a, b);
    *high = (VECTOR)MOST(a, b);
}

/* The top bit of an item's lane becomes the number of its vector, and that the lowest of its lane.
 */
INLINED void NAMED(zip)(VECTOR a, VECTOR b, VECTOR *low, VECTOR *high)
{
    *low = SHUFFLE(a, b, FOR_LANES(LANES, ZIPPED_LOW));
    *high = SHUFFLE(a, b, FOR_LANES(LANES, ZIPPED_HIGH));
}

INLINED void NAMED(transpose)(VECTOR *square)
{
    C2D_UNROLL
    for (int round = 0; round < __builtin_ctz(LANES); round++) {
        VECTOR next[LANES];
        C2D_UNROLL
        for (int k = 0; k < LANES / 2; k++)
            NAMED(zip)(square[k], square[k + LANES / 2], &next[2 * k], &next[2 * k + 1]);
        C2D_UNROLL
        for (int k = 0; k < LANES; k++)
            square[k] = next[k];
    }
}

/* The steps of a merge between so many vectors, which halve their distance so many times. */
INLINED void NAMED(halve)(VECTOR *held, int count, int steps)
{
    C2D_UNROLL
    for (int step = steps - 1; step >= 0; step--) {
        C2D_UNROLL
        for (int k = 0; k < count; k++)
            if (!(k >> step & 1))
                NAMED(order)(&held[k], &held[k + (1 << step)]);
    }
}

/* The last steps of a merge, which are within each vector. */
INLINED void NAMED(finish)(VECTOR *held, int count)
{
    C2D_UNROLL
    for (int round = 0; round <= __builtin_ctz(LANES); round++) {
        C2D_UNROLL
        for (int k = 0; k < count; k += 2) {
            NAMED(zip)(held[k], held[k + 1], &held[k], &held[k + 1]);
            if (round < __builtin_ctz(LANES))
                NAMED(order)(&held[k], &held[k + 1]);
        }
    }
}

/* Sorts each vector by itself, as a column of a square. */
static TARGET void NAMED(sort_each)(VECTOR *all, int64_t count)
{
    for (VECTOR *first = all; first < all + count; first += LANES) {
        VECTOR square[LANES];
        C2D_UNROLL
        for (int k = 0; k < LANES; k++)
            square[k] = first[k];
        NAMED(transpose)(square);
        C2D_UNROLL
        for (int merge = 0; merge < __builtin_ctz(LANES); merge++) {
            C2D_UNROLL
            for (int k = 0; k < LANES; k++)
                if (!(k >> merge & 1))
                    NAMED(order)(&square[k], &square[k ^ ((2 << merge) - 1)]);
            NAMED(halve)(square, LANES, merge);
        }
        NAMED(transpose)(square);
        C2D_UNROLL
        for (int k = 0; k < LANES; k++)
            first[k] = square[k];
    }
}

/* Does `work` to 2^steps vectors in registers. They lie `stride` apart, and those from `end` on are
 * missing. */
INLINED void NAMED(in_registers)(VECTOR *first, int64_t stride, int64_t end, int steps,
                                 held_work work)
{
    const int count = 1 << steps;
    VECTOR held[MOST_HELD];
    C2D_UNROLL
    for (int k = 0; k < count; k++)
        held[k] = k * stride < end ? first[k * stride] : (VECTOR)((VECTOR){0} + GREATEST(WORD));
    C2D_UNROLL
    for (int merge = 0; merge < steps; merge++) {
        if (work != SORT)
            break;
        C2D_UNROLL
        for (int k = 0; k < count; k++) {
            VECTOR *const mirror = &held[k ^ ((2 << merge) - 1)];
            if (k >> merge & 1)
                continue;
            *mirror = SHUFFLE(*mirror, *mirror, FOR_LANES(LANES, REVERSED));
            NAMED(order)(&held[k], mirror);
        }
        NAMED(halve)(held, count, merge);
        NAMED(finish)(held, count);
    }
    if (work != SORT)
        NAMED(halve)(held, count, steps);
    if (work == FINISH_MERGE)
        NAMED(finish)(held, count);
    C2D_UNROLL
    for (int k = 0; k < count; k++)
        if (k * stride < end)
            first[k * stride] = held[k];
}

/* Sorts what falls and then rises, or the other way, and has room for 2^steps vectors. */
static TARGET void NAMED(finish_merge)(VECTOR *line, int64_t count, int steps)
{
    if (steps == HELD_STEPS) {
        NAMED(in_registers)(line, 1, count, HELD_STEPS, FINISH_MERGE);
        return;
    }
    const int taken = (steps - 1) % HELD_STEPS + 1;
    const int64_t stride = INT64_C(1) << (steps - taken);
    for (int64_t k = 0; k + stride < count && k < stride; k++) {
        if (taken == 1)
            NAMED(in_registers)(line + k, stride, count - k, 1, HALVE);
        else if (taken == 2)
            NAMED(in_registers)(line + k, stride, count - k, 2, HALVE);
        else
            NAMED(in_registers)(line + k, stride, count - k, HELD_STEPS, HALVE);
    }
    for (int64_t k = 0; k < count; k += stride)
        NAMED(finish_merge)(line + k, c2d_min_i64(count - k, stride), steps - taken);
}

/* For more than one vector, each of which is sorted. */
static TARGET void NAMED(merge_all)(VECTOR *line, int64_t count)
{
    if (count <= 2) {
        NAMED(in_registers)(line, 1, count, 1, SORT);
    } else if (count <= 4) {
        NAMED(in_registers)(line, 1, count, 2, SORT);
    } else if (count <= MOST_HELD) {
        NAMED(in_registers)(line, 1, count, HELD_STEPS, SORT);
    } else {
        const int steps = 63 - __builtin_clzll((uint64_t)count - 1);
        const int64_t half = INT64_C(1) << steps;
        NAMED(merge_all)(line, half);
        NAMED(merge_all)(line + half, count - half);
        /* The upper half's lanes stay reversed, which makes no difference to what follows. */
        for (int64_t k = 0; k < count - half; k++) {
            line[half + k] = SHUFFLE(line[half + k], line[half + k], FOR_LANES(LANES, REVERSED));
            NAMED(order)(&line[half - 1 - k], &line[half + k]);
        }
        NAMED(finish_merge)(line, half, steps);
        NAMED(finish_merge)(line + half, count - half, steps);
    }
}

static TARGET void NAMED(sort_lines)(void *words, const int64_t *counts, int lines)
{
    VECTOR *line = words;
    for (int k = 0; k < lines; k++) {
        const int64_t last = counts[k] / LANES;
        const VECTOR is_used = (VECTOR){FOR_LANES(LANES, IN_PLACE)} < (WORD)(counts[k] % LANES);
        if (counts[k] % LANES)
            line[last] = (line[last] & is_used) | (~is_used & GREATEST(WORD));
        line += c2d_bytes_in_blocks(counts[k], sizeof(WORD)) / (int64_t)sizeof(VECTOR);
    }
    NAMED(sort_each)(words, line - (VECTOR *)words);
    line = words;
    for (int k = 0; k < lines; k++) {
        if (counts[k] > LANES)
            NAMED(merge_all)(line, c2d_ceil_div(counts[k], LANES));
        line += c2d_bytes_in_blocks(counts[k], sizeof(WORD)) / (int64_t)sizeof(VECTOR);
    }
}

#undef VECTOR
#undef INLINED
#undef NAMED
#undef WORD
#undef LANES
#undef LEAST
#undef MOST
