#include "lower/choosers.h"

enum { MOST_PICKED_ROWS = 8 };

/* A bit for the depth of each loop. */
typedef struct Counters {
    uint64_t used, looked_up; /* the second in a table */
    uint64_t read_with;       /* in the indices of a read */
    bool is_from_real;
} Counters;

typedef struct Finder {
    Counters *behind; /* by the variable's number, like `chooses` */
    bool *chooses;
    uint64_t choosing, picking; /* among the loops around the value at hand; the second pick rows */
} Finder;

static uint64_t bit_of(const Loop *loop) { return loop->depth < 64 ? 1ULL << loop->depth : 0; }

static void leave_loop(Finder *finder, const Loop *loop)
{
    const uint64_t picking = most_trips_of(loop) <= MOST_PICKED_ROWS ? finder->picking : 0;
    finder->chooses[loop->counter->number] |= ((finder->choosing | picking) & bit_of(loop)) != 0;
    finder->choosing &= ~bit_of(loop), finder->picking &= ~bit_of(loop);
}

/* Whether the read goes along a row that is the same for all columns. */
static bool takes_row(const Value *read)
{
    return !read->operands[ROWS]->varies_along[COLS] && read->operands[COLS]->uses_axis[COLS];
}

static Counters counters_in(Finder *finder, const Value *value)
{
    if (value && value->kind == VALUE_VARIABLE)
        return is_counter(value) ? (Counters){.used = bit_of(value->variable->loop)}
                                 : finder->behind[value->variable->number];
    Counters all = {0};
    for (int k = 0; value && k < MOST_OPERANDS; k++) {
        const Counters own = counters_in(finder, value->operands[k]);
        if (value->kind == VALUE_READ) {
            finder->choosing |= k == PLANES || (own.is_from_real && value->operands[PLANES])
                                    ? own.used
                                    : own.looked_up;
            finder->picking |= k == ROWS && takes_row(value) ? own.read_with : 0;
            all.read_with |= own.used;
        } else {
            all = (Counters){all.used | own.used, all.looked_up | own.looked_up,
                             all.read_with | own.read_with,
                             all.is_from_real || own.is_from_real ||
                                 (value->operands[k] && is_real(value->operands[k]->type))};
        }
    }
    if (value && value->kind == VALUE_ENTRY && !value->table->param)
        all.looked_up = all.used;
    if (!value || value->kind != VALUE_LOOP)
        return all;
    leave_loop(finder, value->loop);
    return (Counters){all.used & ~bit_of(value->loop), all.looked_up & ~bit_of(value->loop),
                      all.read_with & ~bit_of(value->loop), all.is_from_real};
}

static void search_block(Finder *finder, Block block)
{
    FOR_EACH (Statement, statement, block) {
        const Counters counters = counters_in(finder, statement->value);
        if (statement->kind == STATEMENT_LET && statement->variable->role != ROLE_STATE)
            finder->behind[statement->variable->number] = counters;
        counters_in(finder, statement->last);
        const Counters of_plane = counters_in(finder, statement->plane);
        finder->choosing |= of_plane.used;
        search_block(finder, statement->body);
        search_block(finder, statement->otherwise);
        if (statement->kind == STATEMENT_LOOP)
            leave_loop(finder, statement->variable->loop);
    }
}

bool *find_choosers(const Program *program)
{
    const int count = program->variables.count;
    Finder finder = {NEW_ARRAY(program->arena, Counters, count),
                     NEW_ARRAY(program->arena, bool, count), 0, 0};
    search_block(&finder, program->body);
    return finder.chooses;
}
