/* Chooses the largest brick whose fields fit in a thread's registers. */
#include "schedule/chains.h"
#include "schedule/stage_plan.h"

static int words_of(const ChainField *field)
{
    return field->array->channels * larger(field->array->type->bytes / 4, 1);
}

static int cell_count(const Chain *chain)
{
    return chain->cells[PLANES] * chain->cells[ROWS] * chain->cells[COLS];
}

/* Of the field's two rims along that axis, as the runtime's thread/field.cuh lays them out. */
static int rim_bytes(const Chain *chain, const ChainField *field, Dimension along)
{
    int words = words_of(field);
    bool is_inner = false;
    for (int k = 0; k < AXES; k++) {
        const Dimension d = inwards[k];
        const int rims =
            is_inner && field->has_corners ? field->rims[d].low + field->rims[d].high : 0;
        words *= d == along ? 1 : chain->cells[d] + rims;
        is_inner |= d == along;
    }
    return (field->rims[along].low + field->rims[along].high) * ((words + 3) / 4 * 16);
}

typedef struct Exchange {
    int bytes, barriers;
    int most_bytes; /* between two of those */
} Exchange;

static Exchange exchange_of(const Chain *chain, FieldSet fields)
{
    Exchange exchange = {0};
    bool has_corners = false;
    FOR_EACH_AXIS (d) {
        int bytes = 0;
        for (int k = 0; k < chain->field_count; k++) {
            if (fields & set_of_field(k)) {
                bytes += rim_bytes(chain, &chain->fields[k], d);
                has_corners |= chain->fields[k].has_corners;
            }
        }
        exchange = (Exchange){exchange.bytes + bytes, exchange.barriers + (bytes > 0),
                              larger(exchange.most_bytes, bytes)};
    }
    return has_corners ? exchange : (Exchange){exchange.bytes, exchange.bytes > 0, exchange.bytes};
}

/* Of the fields that have values to keep before that link. */
static int held_words(const Chain *chain, int link)
{
    int words = 0;
    FOR_EACH_FIELD (field, chain) {
        const bool is_kept = field->is_stored || (field->is_loaded && chain->repeat);
        if ((field->is_loaded || field->first_link < link) && (is_kept || field->last_link >= link))
            words += words_of(field);
    }
    return words * cell_count(chain);
}

/* A rim comes from shared memory only as its cells are reached, unless it is kept for longer. */
static int registers_for(const Chain *chain)
{
    int most = 0;
    for (int k = 0; k < chain->link_count; k++) {
        const Exchange own = exchange_of(chain, chain->links[k].rims_read & ~chain->exchanged_once);
        most = larger(most, larger(held_words(chain, k), held_words(chain, k + 1)) +
                                own.bytes / 4 / (own.barriers > 1 ? 1 : 3));
    }
    return most + exchange_of(chain, chain->exchanged_once).bytes / 4;
}

static void estimate(Chain *chain)
{
    int exchanged = exchange_of(chain, chain->exchanged_once).most_bytes, staged = 0, moved = 0;
    chain->cost = chain->exchanges = chain->bytes_apart = 0;
    FOR_EACH_LINK (link, chain) {
        const Exchange own = exchange_of(chain, link->exchanged);
        exchanged = larger(exchanged, own.most_bytes);
        moved += own.bytes;
        chain->exchanges += own.barriers;
        chain->cost += link->part->stencil->cost;
        FOR_EACH (Touch, touch, link->part->stencil->touches)
            chain->bytes_apart +=
                element_bytes(touch->array) * (touch->is_read_near + touch->is_covered);
    }
    /* Shared memory moves a word for a lane in the time of four instructions, and a rim goes in and
     * out. That runs partly beside the arithmetic. */
    const int moving = 2 * moved / cell_count(chain);
    chain->cost += 1;
    chain->cost = larger(chain->cost, moving) + smaller(chain->cost, moving) / 3;
    FOR_EACH_FIELD (field, chain)
        staged = larger(staged, cell_count(chain) * element_bytes(field->array));
    chain->has_two_halves = 2 * exchanged <= MOST_ROOM_BYTES;
    chain->room_bytes = (larger(staged, exchanged << chain->has_two_halves) + 31) / 32 * 32 + 16;
}

static bool fits(Chain *chain, int registers)
{
    estimate(chain);
    return registers_for(chain) <= registers && chain->room_bytes <= MOST_ROOM_BYTES &&
           cell_count(chain) * chain->cost <= MOST_BRICK_COST;
}

/* A brick has all that its borders and its neighbours take from it. */
static void start_axis(Chain *chain, Dimension d)
{
    int least = 1;
    FOR_EACH_FIELD (field, chain) {
        const int rim = larger(field->rims[d].low, field->rims[d].high);
        const int shortfall = shortfall_of(chain, field, d);
        const Border border = border_of(chain, field, d);
        const bool mirrors = border == BORDER_MIRROR || border == BORDER_REFLECT;
        chain->depths[d] = larger(chain->depths[d], rim + shortfall);
        least = larger(least, mirrors ? 2 * shortfall + rim + (border == BORDER_MIRROR)
                                      : shortfall + larger(rim, 1));
    }
    chain->cells[d] = d == COLS ? (least + BRICK_UNIT - 1) / BRICK_UNIT * BRICK_UNIT : least;
}

/* Along the axis where the rims are the largest share. */
static bool grow(Chain *chain)
{
    const bool is_line = !chain->depths[ROWS] && !chain->depths[PLANES];
    Chain best = *chain;
    double best_share = -1;
    FOR_EACH_AXIS (d) {
        Chain grown = *chain;
        grown.cells[d] += d == COLS ? BRICK_UNIT : 2 - grown.cells[d] % 2;
        const double share = (double)chain->depths[d] / chain->cells[d];
        if ((d == COLS || chain->depths[d]) && share > best_share &&
            grown.cells[d] <= (is_line && chain->depths[d] ? 2 : 1) * WIDEST_BRICK &&
            fits(&grown, BRICK_REGISTERS))
            best = grown, best_share = share;
    }
    *chain = best;
    return best_share >= 0;
}

bool choose_brick(Chain *chain)
{
    FOR_EACH_AXIS (d)
        start_axis(chain, d);
    if (!fits(chain, MOST_BRICK_REGISTERS))
        return false;
    while (grow(chain))
        continue;
    return true;
}
