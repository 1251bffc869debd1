/* A `var` has one type, which holds all that is assigned to it. That shows only after its
 * declaration, so what it needs is among the findings that the op's next check starts from. */
#include "check/checker.h"

/* Each trial takes a type at least one var further, however the vars pass their values on. */
enum { PATIENT_TRIALS = 12 };

typedef struct Capacity {
    const Type *type;
    int channels;
    unsigned traits;
    bool is_pinned;  /* by its writer, who has given it a type */
    bool is_natural; /* it starts as a literal without a sign, and has needed no other type */
} Capacity;

static const unsigned kept_traits = IS_WIDENED | IS_FROM_DATA | LACKS_DIGITS | LACKS_DATAS_DIGITS;
static const Type *const int32 = &types[TYPE_INT32];
static const Type *const int64 = &types[TYPE_INT64];
static const Type *const uint64 = &types[TYPE_UINT64];

/* A function's var is another one for other types of arguments. */
static const char *key_of(Checker *checker, const Stmt *statement)
{
    const Frame *const frame = checker->frame;
    Text key = {.arena = checker->arena};
    text_printf(&key, "%p", (const void *)statement);
    for (int k = 0; frame->definition && k < frame->definition->head->operands.count; k++) {
        const Binding *const parameter = &frame->parameters[k];
        if (parameter->symbol)
            text_printf(&key, " %s", parameter->symbol->name);
        for (int c = 0; c < parameter->value.channels; c++)
            text_printf(&key, "%c%s:%d:%d", c ? ',' : ' ', parameter->value.at[c]->type->suffix,
                        parameter->value.at[c]->is_literal,
                        parameter->value.at[c]->traits & IS_WIDENED);
    }
    return text_string(&key);
}

static bool names_its_type(const Checker *checker, const Expr *value)
{
    if (value->kind == EXPR_NUMBER)
        return value->number.has_suffix && !value->number.is_real;
    return value->kind == EXPR_CALL && !map_get(&checker->spec->definitions, value->text) &&
           (equal(value->text, "bitcast") ||
            (!find_function(value->text) && type_in(checker->spec, value->text, &(int){0})));
}

static const Type *integer_type_for(const Capacity *held, const Value *value)
{
    const Type *const own = promoted(value->type);
    if (fits_type(value->range, held->type) || held->type == uint64 ||
        (held->type->class == CLASS_UNSIGNED && value->traits & IS_UNSIGNED_IN_C))
        return held->type;
    if (own == uint64)
        return held->is_natural || held->type->class != CLASS_SIGNED ? uint64 : int64;
    return held->type->class == CLASS_BOOL ? own : int64;
}

static const Type *type_for(const Checker *checker, const Capacity *held, const Value *value)
{
    if (held->is_pinned)
        return held->type;
    if (!is_real(value->type))
        return is_real(held->type) ? held->type : integer_type_for(held, value);
    if (value->is_literal)
        return is_real(held->type) ? held->type : checker->default_real;
    return held->type == &types[TYPE_FLOAT64] ? held->type : promoted(value->type);
}

static void take_in(const Checker *checker, Capacity *held, const Value *value)
{
    const Type *const type = type_for(checker, held, value);
    const bool was_narrow =
        held->type->bytes < 4 || held->type == int32 || held->traits & IS_WIDENED;
    const bool is_narrow = promoted(nominal_type(value)) == int32 || fits_type(value->range, int32);
    held->traits = (held->traits | value->traits) & kept_traits & ~(unsigned)IS_WIDENED;
    if (type == int64 && was_narrow && is_narrow)
        held->traits |= IS_WIDENED;
    if (type->bytes == 4 && is_real(type))
        held->traits |= digits_lacking(&value, 1, held->is_pinned) & LACKS_DIGITS;
    else
        held->traits &= ~(unsigned)(LACKS_DIGITS | LACKS_DATAS_DIGITS);
    held->is_natural &= type == held->type && (is_real(value->type) || value->range.low >= 0);
    held->type = type;
}

const Value *as_held_by_var(Checker *checker, const Cell *cell, const Value *value)
{
    keep_digits_for(checker, value, cell->type, LACKS_DIGITS);
    value = convert(checker, value, cell->type);
    return with_traits(checker, value, cell->capacity->traits | (value->traits & IS_DRAWN));
}

static bool is_same_capacity(const Capacity *a, const Capacity *b)
{
    return a->type == b->type && a->channels == b->channels && a->traits == b->traits;
}

static Capacity *capacity_for(Checker *checker, const Stmt *statement, const Vector *given,
                              const Vector *first)
{
    Findings *const findings = checker->findings;
    const char *const key = key_of(checker, statement);
    Capacity *capacity = map_get(&findings->capacities, key);
    if (!capacity) {
        capacity = NEW(findings->arena, Capacity);
        *capacity = (Capacity){
            type_of(first), .traits = first->at[0]->traits & IS_WIDENED,
            .is_pinned = findings->refused_capacities || names_its_type(checker, statement->value),
            .is_natural = is_open_constant(given->at[0]) && !is_real(type_of(first)) &&
                          given->at[0]->range.low >= 0};
        map_put(&findings->capacities, format(findings->arena, "%s", key), capacity);
    }
    const Capacity *const refused =
        findings->refused_capacities ? map_get(findings->refused_capacities, key) : NULL;
    if (refused && refused->type != capacity->type) {
        warn(checker->diagnostics, statement->target->span,
             "'%s' stays %s, since the op would be ill-typed with the %s that it needs",
             statement->target->text, capacity->type->name, refused->type->name);
        advise(checker->diagnostics, "give its first value a type, as in %s(...)",
               capacity->type->name);
    }
    const Capacity before = *capacity;
    if (capacity->is_pinned && is_real(capacity->type)) /* which the op's digits may have changed */
        capacity->type = type_of(first);
    for (int c = 0; c < first->channels; c++)
        take_in(checker, capacity, first->at[c]);
    capacity->channels = capacity->channels > 1 ? capacity->channels : first->channels;
    if (findings->trials > PATIENT_TRIALS && !capacity->is_pinned &&
        capacity->type->class != CLASS_BOOL) {
        Value widest = {.type = is_real(capacity->type) ? checker->default_real : int64,
                        .range = full_range(int64),
                        .traits = IS_WIDENED | IS_FROM_DATA};
        take_in(checker, capacity,
                capacity->type->class == CLASS_UNSIGNED ? first->at[0] : &widest);
    }
    /* An earlier call of its function has had the narrower one. */
    findings->count += before.channels && !is_same_capacity(&before, capacity);
    return capacity;
}

Cell *declare_var(Checker *checker, const Stmt *statement, const char *name, Vector *first)
{
    const Vector given = *first;
    if (type_of(first)->class != CLASS_BOOL &&
        !unify(checker, first->at, first->channels, false, statement->span))
        return NULL;
    Capacity *const capacity = capacity_for(checker, statement, &given, first);
    Cell *const cell = NEW(checker->arena, Cell);
    *cell = (Cell){name, capacity->type, capacity->channels, checker->block, .capacity = capacity};
    /* A literal has more digits than its first type. */
    for (int c = 0; c < cell->channels; c++)
        first->at[c] = as_held_by_var(checker, cell, given.at[given.channels > 1 ? c : 0]);
    first->channels = cell->channels;
    assign_cell(checker, cell, (const int[]){0, 1, 2, 3}, *first);
    return cell;
}

Cell *reopen_var(Checker *checker, const Cell *earlier, Vector values)
{
    Cell *const cell = NEW(checker->arena, Cell);
    *cell = (Cell){earlier->name, earlier->type, earlier->channels, checker->block,
                   .capacity = earlier->capacity};
    for (int c = 0; c < values.channels; c++)
        values.at[c] = as_held_by_var(checker, cell, values.at[c]);
    assign_cell(checker, cell, (const int[]){0, 1, 2, 3}, values);
    return cell;
}

void make_room_in_var(Checker *checker, Cell *cell, const Vector *value, bool is_whole)
{
    Capacity *const capacity = cell->capacity;
    const Capacity before = *capacity;
    for (int c = 0; c < value->channels; c++)
        take_in(checker, capacity, value->at[c]);
    if (is_whole && capacity->channels == 1)
        capacity->channels = value->channels;
    if (is_same_capacity(&before, capacity) && cell->type == capacity->type &&
        cell->channels == capacity->channels)
        return;
    /* This check is in vain. It goes on as if the var had been right, to find more. */
    checker->findings->count++;
    cell->type = capacity->type;
    for (int c = 0; c < capacity->channels; c++) {
        Value *const use = copy_value(checker->arena, cell->at[c < cell->channels ? c : 0]);
        use->type = cell->type;
        use->range = full_range(cell->type);
        use->traits = (Traits)capacity->traits;
        cell->at[c] = use;
    }
    cell->channels = capacity->channels;
}
