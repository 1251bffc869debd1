/* Assignments, to a `var` or to an element of a target. */
#include "check/checker.h"

static int channel_in(const Cell *cell, int channel) { return cell->channels > 1 ? channel : -1; }

const Value *read_cell(Checker *checker, Cell *cell, int channel)
{
    cell->is_unread[channel] = false;
    /* A copy, so that it is not the same value as an earlier one. */
    return cell->is_changing ? copy_value(checker->arena, cell->at[channel]) : cell->at[channel];
}

static void rebind(Checker *checker, Cell *cell, int channel, const Value *value)
{
    Value *const use = bind(checker, cell->store ? ROLE_STORED : ROLE_LOCAL, cell->name,
                            channel_in(cell, channel), value);
    if (cell->store)
        use->shape = shape_once_stored(checker, cell->store, value->shape);
    cell->at[channel] = use;
    cell->is_unread[channel] = !cell->store;
}

/* The channels that a statement has assigned so far. */
typedef struct Assigned {
    const Cell *cell;
    const int *channels;
    int count;
} Assigned;

static bool is_assigned(const void *context, const Value *value)
{
    const Assigned *const assigned = context;
    for (int k = 0; is_state(value) && k < assigned->count; k++)
        if (value->variable == assigned->cell->at[assigned->channels[k]]->variable)
            return true;
    return false;
}

void assign_cell(Checker *checker, Cell *cell, const int *channels, Vector values)
{
    for (int k = 1; cell->is_changing && k < values.channels; k++) {
        if (any_in_value(values.at[k], is_assigned, &(Assigned){cell, channels, k}))
            values.at[k] = bind(checker, ROLE_LOCAL, format(checker->arena, "next_%s", cell->name),
                                channels[k], values.at[k]);
    }
    for (int k = 0; k < values.channels; k++) {
        if (cell->is_changing)
            emit(checker, checker->block,
                 (Statement){STATEMENT_ASSIGN, .value = values.at[k],
                             .variable = cell->at[channels[k]]->variable});
        else
            rebind(checker, cell, channels[k], values.at[k]);
    }
    if (cell->store) /* a function may read it */
        checker->earlier_calls = (Map){.arena = checker->arena};
}

void start_changes(Checker *checker, Cell *cell)
{
    if (cell->is_changing)
        return;
    for (int c = 0; c < cell->channels; c++) {
        const Value *const first = cell->at[c];
        Value *use = NULL;
        if (cell->is_unread[c]) { /* then its own declaration can be the state's */
            first->variable->role = ROLE_STATE;
            first->variable->value = NULL;
            first->variable->range_as_called = full_range(first->type);
            use = make_use(checker->arena, first->variable);
            use->shape = first->shape;
            use->traits = first->traits;
        } else {
            use = bind_state(checker, cell->home, cell->name, channel_in(cell, c), first, NULL);
        }
        use->variable->shape = cell->store ? &shapeless : use->shape;
        cell->at[c] = use;
        cell->is_unread[c] = false;
    }
    cell->is_changing = true;
    PUSH(checker->arena, cell->home->changing, cell);
}

static void end_changes(Checker *checker, Cell *cell)
{
    cell->is_changing = false;
    for (int c = 0; c < cell->channels; c++) {
        Value *const use = copy_value(checker->arena, cell->at[c]);
        use->shape = use->variable->shape;
        if (cell->store) {
            check_fits_store(checker, cell->store, use->shape);
            use->shape = shape_once_stored(checker, cell->store, use->shape);
            use->variable->shape = NULL;
        }
        cell->at[c] = use;
    }
}

void finish_compound(Checker *checker, Statement compound)
{
    OpenBlock *const block = checker->block;
    Statement *const statement = emit(checker, block, compound);
    if (!checker->bodies) /* or else the outermost one does this for all */
        trace_shapes(checker, statement);
    FOR_EACH (Cell, cell, block->changing)
        end_changes(checker, cell);
    block->changing.count = 0;
}
