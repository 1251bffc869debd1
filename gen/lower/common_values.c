/* What has a name already is not computed again, and nor is a reduction that is under way. */
#include "ir/walks.h"
#include "lower/passes.h"
#include "lower/rewriting.h"

typedef struct Known {
    const Statement *statement; /* a LET or a FEED */
    struct Known **list, *next; /* among those with the same hash */
    struct Known *earlier;      /* among all that are in scope */
} Known;

typedef struct Sharer {
    Arena *arena;
    Known **lists, *latest;
    uint64_t list_count;
    Replacements variables;
    const Reduction *reductions[MOST_REDUCTIONS];
} Sharer;

/* The same for values that same_value takes for the same. */
static uint64_t hash_of(const Value *value)
{
    uint64_t hash = value->kind == VALUE_VARIABLE   ? (uint64_t)value->variable->number
                    : value->kind == VALUE_CONSTANT ? (uint64_t)value->range.low
                                                    : (uint64_t)value->channel;
    if (value->kind == VALUE_CONSTANT && is_real(value->type))
        memcpy(&hash, &value->real, sizeof hash);
    FOR_EACH_OPERAND (operand, value)
        hash = hash * 31 + hash_of(operand);
    hash = (hash + value->kind) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* A term may have a name in one reduction, as in a variance, and none in another. */
static const Value *value_of(const Statement *statement)
{
    return statement->kind == STATEMENT_FEED ? behind_variables(statement->value)
                                             : statement->value;
}

static bool is_same(const Statement *a, const Statement *b)
{
    if (a->kind != b->kind || !same_value(value_of(a), value_of(b)))
        return false;
    if (a->kind == STATEMENT_LET)
        return true;
    const Reduction *const one = a->reduction, *const other = b->reduction;
    return one->fold == other->fold && one->scope == other->scope &&
           one->is_scan == other->is_scan && same_domain(one->domain, other->domain);
}

/* An earlier statement that does the same. If there is none, later ones will find this one. */
static const Statement *find_or_add(Sharer *sharer, const Statement *statement)
{
    Known **const list = &sharer->lists[hash_of(value_of(statement)) % sharer->list_count];
    for (const Known *known = *list; known; known = known->next)
        if (is_same(known->statement, statement))
            return known->statement;
    Known *const added = NEW(sharer->arena, Known);
    *added = (Known){statement, list, *list, sharer->latest};
    *list = sharer->latest = added;
    return NULL;
}

static const Value *earlier_for(void *context, const Value *value)
{
    const Sharer *const sharer = context;
    if (value->kind == VALUE_RESULT && sharer->reductions[value->reduction->number])
        return make_result(sharer->arena, sharer->reductions[value->reduction->number]);
    const Value *const earlier = replacement_for(&sharer->variables, value);
    return earlier ? use_instead(sharer->arena, earlier->variable, value) : value;
}

static void share_in_block(Sharer *sharer, Block *block)
{
    const Known *const outer = sharer->latest;
    Block rest = {0};
    FOR_EACH (Statement, statement, *block) {
        Statement *const own = add_statement(
            sharer->arena, &rest,
            rewritten_head(&(Rewriting){sharer->arena, earlier_for, sharer}, statement));
        const bool is_local = own->kind == STATEMENT_LET && own->variable->role == ROLE_LOCAL;
        const Statement *const same =
            (is_local || own->kind == STATEMENT_FEED) && !uses_state(own->value)
                ? find_or_add(sharer, own)
                : NULL;
        if (same && is_local)
            sharer->variables.values[own->variable->number] =
                make_use(sharer->arena, same->variable);
        else if (same)
            sharer->reductions[own->reduction->number] = same->reduction;
        rest.count -= same != NULL;
        own->body = statement->body;
        own->otherwise = statement->otherwise;
        share_in_block(sharer, &own->body);
        share_in_block(sharer, &own->otherwise);
    }
    *block = rest;
    for (; sharer->latest != outer; sharer->latest = sharer->latest->earlier)
        *sharer->latest->list = sharer->latest->next;
}

void share_common_values(Program *program)
{
    const int count = program->variables.count + 1;
    Sharer sharer = {program->arena, NEW_ARRAY(program->arena, Known *, count),
                     .list_count = (uint64_t)count, .variables = no_replacements(program)};
    share_in_block(&sharer, &program->body);
    refresh_named_values(program);
}
