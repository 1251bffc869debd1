/* Locals that outlast their part.
 *
 * A later part evaluates a `let` again, if that must give the same value and is cheap. Any other
 * local is kept in a temporary. That has the sizes of the bare arrays that went into it. Where the
 * local only depends on i, j or plane it is open, and has the size of the domain that uses it. */
#include <stdlib.h>

#include "check/op_checker.h"

/* Among the op's findings. */
typedef struct Keeping {
    bool is_needed;
    const Size *extents[AXES];
    bool varies[AXES], uses_index[AXES];
    const Size *chosen[AXES]; /* where it is open */
} Keeping;

typedef struct CarriedUse {
    Carried *local;
    Domain domain;
    Span span;
} CarriedUse;

static bool is_open_along(const Keeping *keeping, Dimension dimension)
{
    return keeping->varies[dimension] && !keeping->extents[dimension];
}

static Keeping *keeping_for(Findings *findings, const char *key)
{
    if (!map_get(&findings->keepings, key))
        map_put(&findings->keepings, format(findings->arena, "%s", key),
                NEW(findings->arena, Keeping));
    return map_get(&findings->keepings, key);
}

/* ---- Scope ---- */

static void add_local(OpChecker *whole, Carried *local)
{
    local->number = whole->locals.count;
    PUSH(whole->arena, whole->locals, local);
    map_put(&whole->local_by_name, local->name, local);
    if (local->array)
        list_hidden_array(whole, local->array);
}

void end_locals(OpChecker *whole, int kept)
{
    while (whole->locals.count > kept)
        map_put(&whole->local_by_name, whole->locals.items[--whole->locals.count]->name, NULL);
}

/* ---- Into a part ---- */

typedef struct Search {
    OpChecker *whole;
    int limit; /* of the locals that are in sight */
    CarriedLocals found;
    Map seen;
} Search;

static void note_name(void *context, const Expr *expr)
{
    Search *const search = context;
    Carried *const local =
        expr->kind == EXPR_NAME ? map_get(&search->whole->local_by_name, expr->text) : NULL;
    if (!local || local->number >= search->limit || map_get(&search->seen, local->name))
        return;
    map_put(&search->seen, local->name, local);
    PUSH(search->whole->arena, search->found, local);
}

static Stmts only(const Stmt *const *statement) { return (Stmts){(Stmt **)statement, 1}; }

static bool stays_the_same(OpChecker *whole, const Carried *local)
{
    Search search = {whole, local->number, .seen.arena = whole->arena};
    walk_syntax(only(&local->declaration), note_name, &search);
    bool does = local->declaration->kind == STMT_LET;
    FOR_EACH (Carried, used, search.found)
        does &= used->route == BY_EVALUATION;
    if (!does)
        return false;
    Checker survey;
    survey_part(whole, &survey, only(&local->declaration), NULL);
    FOR_EACH (const Array, array, survey.program->arrays)
        does &= place_of(whole->routine->stored, array) < 0;
    return does && !survey.names_reduction;
}

/* A constant costs nothing, and must stay one to work wherever it would. */
static bool is_constant(const Carried *local)
{
    bool is = local->binding.kind == BOUND_BY_LET && local->binding.value.channels;
    for (int c = 0; c < local->binding.value.channels; c++)
        is &= local->binding.value.at[c]->kind == VALUE_CONSTANT;
    return is;
}

static void choose_routes(OpChecker *whole)
{
    int first = whole->locals.count;
    while (first > 0 && whole->locals.items[first - 1]->route == ROUTE_UNKNOWN)
        first--;
    for (int k = first; k < whole->locals.count; k++)
        whole->locals.items[k]->route =
            stays_the_same(whole, whole->locals.items[k]) ? BY_EVALUATION : BY_MEMORY;
}

void declare_counter(OpChecker *whole, const Stmt *repeat, const Param *counter)
{
    choose_routes(whole);
    Carried *const local = NEW(whole->arena, Carried);
    *local = (Carried){counter->name, repeat, .counter = counter, .route = BY_EVALUATION};
    add_local(whole, local);
}

/* What is read beside the temporary is unknown, and an index must stay inside there too. */
static const Value *within_range_of(Checker *checker, const Value *read, const Value *model)
{
    const Value *value = with_traits(checker, read, model->traits & ~(unsigned)MAY_HAVE_WRAPPED);
    if (is_number(read->type) && model->range.low > lowest_of(read->type))
        value = bounded(checker, "max", value, model->range.low);
    if (is_number(read->type) && model->range.high < highest_of(read->type))
        value = bounded(checker, "min", value, model->range.high);
    return convert(checker, value, read->type);
}

static Binding read_kept(Checker *checker, Carried *local)
{
    Binding binding = {.kind = local->binding.kind};
    if (local->binding.elements.count) {
        report(checker->diagnostics, local->declaration->target->span,
               "the local array '%s' cannot outlast a repeat, a call, or a statement that waits "
               "for other elements",
               local->name);
        advise(checker->diagnostics,
               "use a temporary with planes, or name the elements with 'let'");
        return binding;
    }
    checker->findings->count += !local->keeping->is_needed;
    local->keeping->is_needed = true;
    if (!local->array)
        return binding;
    const Value *indices[AXES];
    FOR_EACH_AXIS (d)
        indices[d] = own_index(checker, local->array, d);
    Vector values =
        read_access(checker, use_array(checker, local->array)->own_element, indices, local->shape);
    if (local->binding.cell) {
        binding.cell = reopen_var(checker, local->binding.cell, values);
        return binding;
    }
    for (int c = 0; c < values.channels; c++) {
        const Value *const model = local->binding.value.at[c];
        Value *const value =
            copy_value(checker->arena, within_range_of(checker, values.at[c], model));
        value->place_in = line_of_place(model);
        values.at[c] = value;
    }
    binding.value = named(checker, local->name, values, 0);
    return binding;
}

static Binding read_counter(Checker *checker, const Param *counter)
{
    Value *const value = new_value(checker, VALUE_PARAM, counter->type);
    const Wide most_trips = counter->trips->range.high;
    value->param = counter;
    value->range = (Range){0, most_trips > 0 ? most_trips - 1 : 0};
    PUSH(checker->arena, checker->program->params, counter);
    return (Binding){BOUND_BY_LOOP, .value = scalar(value)};
}

static void bring_in(Checker *checker, Carried *local)
{
    checker->statement = local->declaration;
    if (local->route == BY_EVALUATION && !local->counter && !is_constant(local)) {
        survey_let(checker, local->declaration);
        check_statement(checker, local->declaration);
        return;
    }
    Binding binding = local->counter       ? read_counter(checker, local->counter)
                      : is_constant(local) ? local->binding
                                           : read_kept(checker, local);
    binding.name = local->name;
    add_binding(checker, binding);
}

static int by_number(const void *a, const void *b)
{
    return (*(Carried *const *)a)->number - (*(Carried *const *)b)->number;
}

CarriedLocals bring_in_locals(Checker *checker)
{
    OpChecker *const whole = checker->whole;
    Search search = {whole, whole->locals.count, .seen.arena = checker->arena};
    choose_routes(whole);
    if (whole->locals.count)
        walk_syntax(checker->program->op->statements, note_name, &search);
    for (int k = 0; k < search.found.count; k++) {
        const Carried *const local = search.found.items[k];
        if (local->route == BY_EVALUATION && !local->counter && !is_constant(local))
            walk_syntax(only(&local->declaration), note_name, &search);
    }
    if (search.found.count)
        qsort(search.found.items, (size_t)search.found.count, sizeof(void *), by_number);
    FOR_EACH (Carried, local, search.found)
        bring_in(checker, local);
    checker->statement = NULL;
    return search.found;
}

/* ---- Out of a part ---- */

Array *new_hidden_array(Checker *checker, const char *stem, const Type *type, int channels,
                        Domain domain)
{
    domain.rows = is_jagged(domain) ? domain.cols->owner : domain.rows;
    domain.planes = has_jagged_planes(domain) ? domain.rows->owner : domain.planes;
    Array *const array = NEW(checker->arena, Array);
    *array = (Array){unused_array_name(checker, stem, ""),
                     "",
                     .index = 3 * checker->spec->arrays.count + checker->whole->arrays_made++,
                     .type = type,
                     .channels = channels,
                     .rows = domain.rows,
                     .cols = domain.cols,
                     .planes = domain.planes,
                     .declares_planes = has_planes(domain),
                     .layout = !is_rectangular(domain) ? LAYOUT_JAGGED : LAYOUT_DENSE,
                     .is_temporary = true};
    FOR_EACH_AXIS (d)
        array->edges[d].border = BORDER_NONE;
    return array;
}

void list_hidden_array(OpChecker *whole, const Array *array)
{
    if (!map_get(&whole->hidden_names, array->name))
        PUSH(whole->arena, whole->routine->hidden, array);
    map_put(&whole->hidden_names, array->name, array);
}

static Vector latest_values(Checker *checker, const Binding *binding)
{
    Vector values = binding->value;
    if (binding->cell)
        values.channels = binding->cell->channels;
    for (int c = 0; c < values.channels; c++)
        values.at[c] =
            binding->cell ? read_cell(checker, binding->cell, c) : settle(checker, values.at[c]);
    return values;
}

/* NULL after an error. */
static const Shape *note_shape(Checker *checker, Keeping *keeping, Vector values)
{
    const Shape *shape = &shapeless;
    for (int c = 0; shape && c < values.channels; c++)
        shape = merge_shapes(checker, shape, values.at[c]->shape);
    for (Dimension d = ROWS; shape && d < AXES; d++) {
        const Size *const extent = shape->extent[d] ? shape->extent[d]->size : NULL;
        const bool varies = shape->index_use[d] || shape->open_locals & checker->whole->draws;
        checker->findings->count +=
            (extent && !keeping->extents[d]) || (varies && !keeping->varies[d]);
        keeping->extents[d] = keeping->extents[d] ? keeping->extents[d] : extent;
        keeping->varies[d] |= varies;
        keeping->uses_index[d] |= shape->index_use[d] != NULL;
    }
    return shape;
}

static Domain domain_from(const Checker *checker, const Size *const *first,
                          const Size *const *second)
{
    const Size *sizes[AXES];
    FOR_EACH_AXIS (d)
        sizes[d] = first[d] ? first[d] : second[d] ? second[d] : checker->spec->one;
    return (Domain){sizes[ROWS], sizes[COLS], sizes[PLANES]};
}

static bool open_up(Checker *checker, Carried *local, Shape *shape)
{
    OpChecker *const whole = checker->whole;
    if (!is_within_limit(checker->diagnostics, checker->program->op, whole->open_locals.count + 1,
                         MOST_OPEN_LOCALS, "values that take their shape from where they are used"))
        return false;
    shape->open_locals = UINT64_C(1) << whole->open_locals.count;
    PUSH(whole->arena, whole->open_locals, local);
    return true;
}

/* The first value may have less of a shape than a var gets later. */
static void give_array(Checker *checker, Carried *local, Vector values, const Shape *first)
{
    const Keeping *const keeping = local->keeping;
    const Span *const span = &local->declaration->target->span;
    const Domain extents = domain_from(checker, keeping->extents, keeping->extents);
    const Shape *const later = same_domain(extents, single_element(checker))
                                   ? &shapeless
                                   : shape_of_domain(checker, extents, local->name, *span);
    const Shape *const both = merge_shapes(checker, first, later);
    if (!both)
        return;
    Shape *const shape = copy_shape(checker, both);
    bool is_open = false;
    FOR_EACH_AXIS (d) {
        const bool lacks_use = keeping->uses_index[d] && !shape->index_use[d];
        shape->index_use[d] = lacks_use ? span : shape->index_use[d];
        is_open |= is_open_along(keeping, d);
    }
    shape->open_locals = 0;
    if (is_open && !open_up(checker, local, shape))
        return;
    local->shape = shape;
    local->array =
        new_hidden_array(checker, format(checker->arena, "kept_%s", local->name), type_of(&values),
                         values.channels, domain_from(checker, keeping->extents, keeping->chosen));
}

static void keep(Checker *checker, Carried *local, const Binding *binding, bool is_new)
{
    const Vector values = latest_values(checker, binding);
    const Shape *const shape = values.channels ? note_shape(checker, local->keeping, values) : NULL;
    if (shape && is_new) {
        local->binding.value = values;
        give_array(checker, local, values, shape);
    }
    if (!shape || !local->array || local->array->channels != values.channels)
        return;
    FOR_EACH_AXIS (d) {
        if (is_open_along(local->keeping, d) && !local->keeping->chosen[d])
            return; /* nothing uses it, or this check is in vain */
    }
    Shape *const own = copy_shape(checker, shape);
    own->open_locals &= ~local->shape->open_locals;
    checker->statement = local->declaration;
    if (check_fits(checker, own, domain_of(local->array),
                   describe_shape(checker->arena, local->name, domain_of(local->array))))
        store_to_hidden(checker, local->array, values, NULL);
}

static bool assigns(Stmts statements, const char *name)
{
    FOR_EACH (Stmt, statement, statements) {
        const Expr *const target =
            statement->kind == STMT_STORE ? name_in_target(statement->target) : NULL;
        if ((target && equal(target->text, name)) || assigns(statement->body, name) ||
            assigns(statement->otherwise, name))
            return true;
    }
    return false;
}

CarriedLocals carry_out_locals(Checker *checker, CarriedLocals brought, Stmts statements)
{
    FOR_EACH (Carried, local, brought) {
        if (local->binding.cell && assigns(statements, local->name))
            keep(checker, local, find_binding(checker, local->name), false);
    }
    CarriedLocals declared = {0};
    FOR_EACH (Stmt, statement, statements) {
        const bool declares = statement->kind == STMT_LET || statement->kind == STMT_VAR;
        const Binding *const binding =
            declares ? find_binding(checker, statement->target->text) : NULL;
        if (!binding || map_get(&checker->whole->local_by_name, binding->name))
            continue;
        Carried *const local = NEW(checker->arena, Carried);
        *local =
            (Carried){binding->name, statement, .binding = *binding,
                      .keeping = keeping_for(checker->findings, format(checker->arena, "%p",
                                                                       (const void *)statement))};
        if (local->keeping->is_needed)
            keep(checker, local, binding, true);
        PUSH(checker->arena, declared, local);
    }
    checker->statement = NULL;
    return declared;
}

/* ---- Open locals ---- */

bool open_draw(Checker *checker, Domain *domain, const Shape **shape)
{
    Text key = {.arena = checker->arena};
    text_printf(&key, "%d %d", checker->whole->parts_checked, checker->draws++);
    Carried *const draw = NEW(checker->arena, Carried);
    *draw = (Carried){"random(...)", .keeping = keeping_for(checker->findings, text_string(&key))};
    FOR_EACH_AXIS (d)
        draw->keeping->varies[d] = true;
    Shape *const own = NEW(checker->arena, Shape);
    if (!open_up(checker, draw, own))
        return false;
    checker->whole->draws |= own->open_locals;
    *domain = domain_from(checker, draw->keeping->chosen, draw->keeping->chosen);
    *shape = own;
    return true;
}

void note_open_locals(Checker *checker, const Shape *shape, Domain domain)
{
    for (uint64_t left = shape->open_locals; left; left &= left - 1) {
        CarriedUse *const use = NEW(checker->arena, CarriedUse);
        *use = (CarriedUse){checker->whole->open_locals.items[__builtin_ctzll(left)], domain,
                            checker->statement ? checker->statement->span
                                               : checker->program->op->span};
        PUSH(checker->arena, checker->carried_uses, use);
    }
}

static void settle_use(OpChecker *whole, const CarriedUse *use, Dimension dimension)
{
    Carried *const local = use->local;
    const Size *const size = size_along(use->domain, dimension);
    const Size *const wanted = local->wanted[dimension];
    if (wanted && wanted != size) {
        report(whole->diagnostics, use->span,
               "'%s' can have only one shape, but its %s ranges over %s here and over %s before",
               local->name, axis_name(dimension), size->text, wanted->text);
        advise(whole->diagnostics, "give each shape a local of its own");
        return;
    }
    local->wanted[dimension] = size;
    whole->findings->count += local->keeping->chosen[dimension] != size;
    local->keeping->chosen[dimension] = size;
}

void settle_locals(const Checker *checker, CarriedLocals declared)
{
    FOR_EACH (CarriedUse, use, checker->carried_uses) {
        FOR_EACH_AXIS (d) {
            if (is_open_along(use->local->keeping, d))
                settle_use(checker->whole, use, d);
        }
    }
    FOR_EACH (Carried, local, declared)
        add_local(checker->whole, local);
}
