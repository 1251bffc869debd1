/* A statement is needed if it sets a needed variable, or holds a needed statement. A jump counts as
 * setting the variable of the statement that it ends, which needs that variable in turn. The order
 * of the statements does not matter, since a state changes only within one of them. */
#include "ir/needs.h"

#include "ir/walks.h"

typedef struct Entry {
    Statement *statement;
    struct Entry *parent, *next; /* `next` is in the order of the text */
    struct Entry *next_setter, *next_pending;
    bool is_needed;
} Entry;

typedef struct Tracer {
    Arena scratch;
    Entry **setters; /* by the variable's number, until that is needed */
    Entry *latest, *pending;
    Visitor *visit;
    void *context;
} Tracer;

static void need_entry(Tracer *tracer, Entry *entry)
{
    for (; entry && !entry->is_needed; entry = entry->parent) {
        entry->is_needed = true;
        entry->next_pending = tracer->pending;
        tracer->pending = entry;
    }
}

static void need_variable(Tracer *tracer, int number)
{
    for (Entry *setter = tracer->setters[number]; setter; setter = setter->next_setter)
        need_entry(tracer, setter);
    tracer->setters[number] = NULL;
}

static void list_entries(Tracer *tracer, Block block, Entry *parent)
{
    FOR_EACH (Statement, statement, block) {
        Entry *const entry = NEW(&tracer->scratch, Entry);
        *entry = (Entry){statement, .parent = parent};
        tracer->latest = tracer->latest->next = entry;
        if (statement->kind <= STATEMENT_LEAVE) {
            entry->next_setter = tracer->setters[statement->variable->number];
            tracer->setters[statement->variable->number] = entry;
        }
        if (statement->kind >= STATEMENT_FEED)
            need_entry(tracer, entry);
        list_entries(tracer, statement->body, entry);
        list_entries(tracer, statement->otherwise, entry);
    }
}

static bool note_use(void *context, const Value *value)
{
    Tracer *const tracer = context;
    if (value->kind == VALUE_VARIABLE)
        need_variable(tracer, value->variable->number);
    return !tracer->visit || tracer->visit(tracer->context, value);
}

/* `*at` is the entry before the block's first, and moves on to its last. */
static Block needed_of(Arena *arena, Block block, const Entry **at)
{
    Block needed = {0};
    for (int k = 0; k < block.count && (*at)->next; k++) {
        const Entry *const entry = *at = (*at)->next;
        Statement own = *entry->statement;
        own.body = needed_of(arena, own.body, at);
        own.otherwise = needed_of(arena, own.otherwise, at);
        if (entry->is_needed && entry == *at)
            PUSH(arena, needed, entry->statement);
        else if (entry->is_needed)
            add_statement(arena, &needed, own);
    }
    return needed;
}

Block needed_part(const Program *program, Block block, const bool *wanted, Visitor *visit,
                  void *context)
{
    Entry start = {0};
    Tracer tracer = {.latest = &start, .visit = visit, .context = context};
    tracer.setters = NEW_ARRAY(&tracer.scratch, Entry *, program->variables.count);
    list_entries(&tracer, block, NULL);
    for (int number = 0; wanted && number < program->variables.count; number++)
        if (wanted[number])
            need_variable(&tracer, number);
    while (tracer.pending) {
        Statement head = *tracer.pending->statement;
        tracer.pending = tracer.pending->next_pending;
        head.body = head.otherwise = (Block){0};
        walk_statement(&head, note_use, &tracer);
        if (head.kind >= STATEMENT_LOOP && head.kind <= STATEMENT_SCOPE)
            need_variable(&tracer, head.variable->number);
    }
    const Block needed = needed_of(program->arena, block, &(const Entry *){&start});
    arena_release(&tracer.scratch);
    return needed;
}
