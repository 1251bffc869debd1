/* Many values into one: loops within an element, and reductions over arrays. */
#include <math.h>

#include "check/checker.h"

/* No memory holds enough of these for their total to pass 64 bits. Larger ones are added in 128. */
enum { SMALL_TERM = 1 << 22 };

static const Vector failed = {0};

/* ---- Loops ---- */

/* `type` is the body's before promotion, whose limits an empty min or max gives. */
static const Value *start_of(Checker *checker, Fold fold, const Type *type)
{
    if (is_real(type))
        return real_constant(checker, promoted(type),
                             fold == FOLD_SUM   ? 0
                             : fold == FOLD_MIN ? INFINITY
                                                : -INFINITY);
    return integer_constant(checker, promoted(type),
                            fold == FOLD_SUM   ? 0
                            : fold == FOLD_MIN ? highest_of(type)
                                               : lowest_of(type));
}

static void infer_loop_range(Value *folded, const Type *body_type, Wide most_trips)
{
    const Range body = folded->operands[2]->range;
    const Operator *const times = &operators[OP_MUL];
    const Range sum = {fold_integers(times, most_trips, body.low < 0 ? body.low : 0, 64),
                       fold_integers(times, most_trips, body.high > 0 ? body.high : 0, 64)};
    const Range range = folded->loop->fold == FOLD_SUM ? sum : full_range(body_type);
    folded->is_plain = folded->type->class != CLASS_SIGNED || fits_type(range, folded->type);
    if (!is_real(folded->type) && fits_type(range, folded->type))
        folded->range = range;
}

static const Value *fold_loop(Checker *checker, Loop *loop, const Value *const *bounds,
                              const Value *body)
{
    body = settle(checker, body);
    const bool stays_bool = body->type->class == CLASS_BOOL && loop->fold != FOLD_SUM;
    loop->start = start_of(checker, loop->fold, body->type);
    const Value *const operands[] = {bounds[0], bounds[1], promote(checker, body)};
    Value *const folded = new_compound(checker, VALUE_LOOP, operands[2]->type, operands, 3);
    if (!folded)
        return NULL;
    const Wide trips = loop->range.high - loop->range.low + 1;
    folded->loop = loop;
    infer_loop_range(folded, body->type, trips);
    if (folded->outermost_loop >= loop->depth)
        folded->outermost_loop = 0;
    return stays_bool ? as_bool_again(checker, folded) : folded;
}

Vector check_loop(Checker *checker, const Expr *call, Fold fold)
{
    Expr *const *const arguments = call->operands.items;
    if (arguments[0]->kind != EXPR_NAME) {
        report(checker->diagnostics, arguments[0]->span,
               "expected a new name for the loop's counter");
        advise(checker->diagnostics, "the form is %s(k, lo, hi, expr)", call->text);
        return failed;
    }
    const Value *bounds[2];
    for (int k = 0; k < 2; k++)
        bounds[k] = as_index(checker, check_expression(checker, arguments[1 + k]),
                             arguments[1 + k]->span, "a loop's bound");
    if (!bounds[0] || !bounds[1])
        return failed;

    Loop *const loop = NEW(checker->arena, Loop);
    const Wide first = bounds[0]->range.low;
    *loop = (Loop){.fold = fold,
                   .depth = checker->loop_depth + 1,
                   .range = {first, bounds[1]->range.high > first ? bounds[1]->range.high : first}};
    loop->counter = add_variable(checker->program, (Variable){.role = ROLE_COUNTER,
                                                              .name = arguments[0]->text,
                                                              .channel = -1,
                                                              .type = &types[TYPE_INT64],
                                                              .loop = loop});
    Value *const counter = make_use(checker->arena, loop->counter);
    counter->shape = &shapeless;
    Vector local = scalar(counter);
    local.suspects =
        suspects_of_counter(&checker->operands_so_far->at[0], &checker->operands_so_far->at[1]);
    if (!declare_local(checker, arguments[0], local))
        return failed;
    checker->loop_depth++;
    Vector result = check_expression(checker, arguments[3]);
    checker->loop_depth--;
    map_put(&checker->locals, loop->counter->name, NULL);

    /* The channels share the loop, so they must agree on their type. */
    if (result.channels > 1 && result.at[0]->is_literal &&
        !unify(checker, result.at, result.channels, false, call->head))
        return failed;
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = fold_loop(checker, loop, bounds, result.at[c]);
        if (!result.at[c])
            return failed;
    }
    return result;
}

/* ---- Reductions ---- */

static const Size *settle_dimension(Checker *checker, const Shape *shape, Dimension dimension)
{
    const Claims hints = shape->hints[dimension];
    if (shape->extent[dimension])
        return shape->extent[dimension]->size;
    if (!hints.first && shape->index_use[dimension]) {
        report(checker->diagnostics, *shape->index_use[dimension],
               "nothing in this reduction says what '%c' ranges over",
               dimension == ROWS ? 'i' : 'j');
        advise(checker->diagnostics, "name an array of the full shape in it, bare or as a[i][j]");
        return NULL;
    }
    if (!hints.first || !hints.rival)
        return hints.first ? hints.first->size : checker->spec->one;
    report(checker->diagnostics, hints.rival->span,
           "it is unclear what this reduction ranges over: %s, but %s", hints.rival->subject,
           hints.first->subject);
    advise(checker->diagnostics, "name one array bare, without an index, to settle it");
    return NULL;
}

static bool find_domain(Checker *checker, const Expr *call, Scope scope, const Shape *shape,
                        Domain *domain)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    if (!shape->has_array && !shape->hints[ROWS].first && !shape->hints[COLS].first) {
        report(diagnostics, call->span, "'%s' has nothing to range over: its argument has no shape",
               call->text);
        advise(diagnostics, "name an array in it, bare or as a[i][j]");
        return false;
    }
    *domain =
        (Domain){settle_dimension(checker, shape, ROWS), settle_dimension(checker, shape, COLS)};
    if (!domain->rows || !domain->cols)
        return false;
    if (is_lengths(domain->cols) && scope == SCOPE_EACH_COLUMN) {
        report(diagnostics, call->head, "'%s' needs a rectangle, but its argument is jagged",
               call->text);
        return false;
    }
    if (is_lengths(domain->cols) && domain->cols->rows != domain->rows) {
        report(diagnostics, call->head,
               "the row lengths '%s' are for %s rows, but this reduction ranges over %s",
               domain->cols->text, domain->cols->rows->text, domain->rows->text);
        return false;
    }
    return check_fits(checker, shape, *domain, "");
}

static const Value *reduce(Checker *checker, const Expr *call, Reduction model,
                           const Value *argument)
{
    Program *const program = checker->program;
    if (program->reductions.count == MOST_REDUCTIONS) {
        report(checker->diagnostics, program->op->span,
               "the op '%s' has more than the limit of %d reductions", program->op->name,
               MOST_REDUCTIONS);
        advise(checker->diagnostics, "each channel counts as one; split the op");
        return NULL;
    }
    const bool adds = model.fold == FOLD_SUM || model.fold == FOLD_MEAN;
    argument = settle(checker, argument);
    if (is_real(argument->type))
        argument = promote(checker, argument);
    else if (model.fold == FOLD_MEAN && argument->range.low >= -SMALL_TERM &&
             argument->range.high <= SMALL_TERM)
        argument = convert(checker, argument, &types[TYPE_INT32]);
    else if (adds && argument->type != &types[TYPE_UINT64])
        argument = convert(checker, argument, &types[TYPE_INT64]);
    program->is_inexact |= adds && is_real(argument->type);

    Reduction *const reduction = NEW(checker->arena, Reduction);
    *reduction = model;
    reduction->number = program->reductions.count;
    reduction->term_type = argument->type;
    reduction->result_type = result_type_of(model.fold, argument->type);
    PUSH(checker->arena, program->reductions, reduction);
    add_statement(checker->arena, &program->body,
                  (Statement){STATEMENT_FEED, .source = checker->statement, .value = argument,
                              .reduction = reduction});

    const Size *const one = checker->spec->one;
    const Domain results = {model.scope == SCOPE_EACH_ROW ? model.domain.rows : one,
                            model.scope == SCOPE_EACH_COLUMN ? model.domain.cols : one};
    Value *const value = new_value(checker, VALUE_RESULT, reduction->result_type);
    value->reduction = reduction;
    value->was_integer = argument->was_integer;
    value->results = set_of(reduction);
    FOR_EACH_DIMENSION (d)
        value->varies_along[d] = results_vary_along(reduction, d);
    value->shape = shape_of_domain(checker, results, format(checker->arena, "%s(...)", call->text),
                                   call->span);
    return value;
}

static bool check_uses_no_counter(Checker *checker, const Expr *call, const Vector *argument)
{
    for (int c = 0; c < argument->channels; c++) {
        if (argument->at[c]->outermost_loop) {
            report(checker->diagnostics, call->head,
                   "a reduction cannot use the counter of a loop around it");
            advise(checker->diagnostics, "put the loop inside the reduction");
            return false;
        }
    }
    return true;
}

Vector check_reduction(Checker *checker, const Expr *call, Scope scope, Fold fold)
{
    Vector result = check_expression(checker, call->operands.items[0]);
    const Shape *shape = &shapeless;
    for (int c = 0; shape && c < result.channels; c++)
        shape = merge_shapes(checker, shape, result.at[c]->shape);
    Reduction model = {.scope = scope, .fold = fold};
    if (!result.channels || !shape || !check_uses_no_counter(checker, call, &result) ||
        !find_domain(checker, call, scope, shape, &model.domain))
        return failed;
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = reduce(checker, call, model, result.at[c]);
        if (!result.at[c])
            return failed;
    }
    return result;
}
