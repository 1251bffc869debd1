/* Many values into one: windows, which loop within an element, and reductions over arrays. */
#include <math.h>

#include "check/checker.h"

enum { MOST_UNROLLED_TRIPS = 64, MOST_UNROLLED_COST = 2500 };

/* No memory holds enough of these for their total to pass 64 bits. Larger ones are added in 128. */
enum { SMALL_TERM = 1 << 22 };

const char *const fold_names[] = {"sum", "mean", "min", "max", "argmin", "argmax"};
const char *const axis_names[] = {"", "row", "col", "all"};

static const Vector failed = {0};

static bool exists(Axis axis, Fold fold) { return axis != AXIS_ALL || fold < FOLD_ARGMIN; }

bool find_reduction(const char *name, Axis *axis, Fold *fold)
{
    for (*axis = AXIS_EACH_ROW; *axis <= AXIS_ALL; ++*axis)
        for (*fold = FOLD_SUM; starts_with(name, axis_names[*axis]) && *fold <= FOLD_ARGMAX;
             ++*fold)
            if (name[3] == '_' && equal(name + 4, fold_names[*fold]) && exists(*axis, *fold))
                return true;
    return false;
}

/* ---- Windows ---- */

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

static void infer_window_range(Value *window, const Type *body_type, Wide most_trips)
{
    const Range body = window->operands[2]->range;
    const Operator *const times = &operators[OP_MUL];
    const Range sum = {fold_integers(times, most_trips, body.low < 0 ? body.low : 0, 64),
                       fold_integers(times, most_trips, body.high > 0 ? body.high : 0, 64)};
    const Range range = window->loop->fold == FOLD_SUM ? sum : full_range(body_type);
    window->is_plain = window->type->class != CLASS_SIGNED || fits_type(range, window->type);
    if (!is_real(window->type) && fits_type(range, window->type))
        window->range = range;
}

static const Value *fold_window(Checker *checker, Loop *loop, const Value *const *bounds,
                                const Value *body)
{
    body = settle(checker, body);
    const bool stays_bool = body->type->class == CLASS_BOOL && loop->fold != FOLD_SUM;
    loop->start = start_of(checker, loop->fold, body->type);
    const Value *const operands[] = {bounds[0], bounds[1], promote(checker, body)};
    Value *const window = new_compound(checker, VALUE_WINDOW, operands[2]->type, operands, 3);
    if (!window)
        return NULL;
    const Wide trips = loop->range.high - loop->range.low + 1;
    window->loop = loop;
    infer_window_range(window, body->type, trips);
    loop->is_unrolled &= trips <= MOST_UNROLLED_TRIPS && trips * window->cost <= MOST_UNROLLED_COST;
    window->cost =
        loop->is_unrolled ? (int)trips * window->cost : window->cost + MOST_UNROLLED_COST / 8;
    if (window->shape->outermost_loop >= loop->depth) {
        Shape *const closed = copy_shape(checker, window->shape);
        closed->outermost_loop = 0;
        window->shape = closed;
    }
    return stays_bool ? as_bool_again(checker, window) : window;
}

Vector check_window(Checker *checker, const Expr *call, Fold fold)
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
    *loop = (Loop){.name = arguments[0]->text,
                   .fold = fold,
                   .depth = checker->loop_depth + 1,
                   .range = {first, bounds[1]->range.high > first ? bounds[1]->range.high : first}};
    loop->is_unrolled = bounds[0]->kind == VALUE_CONSTANT && bounds[1]->kind == VALUE_CONSTANT &&
                        loop->range.high < INT64_MAX;
    Value *const counter = new_value(checker, VALUE_COUNTER, &types[TYPE_INT64]);
    counter->loop = loop;
    counter->range = loop->range;
    counter->shape = copy_shape(checker, &(Shape){.outermost_loop = loop->depth});
    Vector local = scalar(counter);
    local.suspects =
        suspects_of_counter(&checker->operands_so_far->at[0], &checker->operands_so_far->at[1]);
    if (!declare_local(checker, arguments[0], local))
        return failed;
    checker->loop_depth++;
    Vector result = check_expression(checker, arguments[3]);
    checker->loop_depth--;
    map_put(&checker->locals, loop->name, NULL);

    /* The channels share the loop, so they must agree on their type. */
    if (result.channels > 1 && result.at[0]->is_literal &&
        !unify(checker, result.at, result.channels, false, call->head))
        return failed;
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = fold_window(checker, loop, bounds, result.at[c]);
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

static bool find_domain(Checker *checker, const Expr *call, Axis axis, const Shape *shape,
                        Domain *domain)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    if (!shape->has_array && !shape->hints[ROWS].first && !shape->hints[COLS].first) {
        report(diagnostics, call->span, "'%s' has nothing to range over: its argument has no shape",
               call->text);
        advise(diagnostics, "name an array in it, bare or as a[i][j]");
        return false;
    }
    if (shape->outermost_loop) {
        report(diagnostics, call->head, "a reduction cannot use the counter of a loop around it");
        advise(diagnostics, "put the loop inside the reduction");
        return false;
    }
    *domain =
        (Domain){settle_dimension(checker, shape, ROWS), settle_dimension(checker, shape, COLS)};
    if (!domain->rows || !domain->cols)
        return false;
    if (is_lengths(domain->cols) && axis == AXIS_EACH_COLUMN) {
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
    CheckedOp *const op = checker->op;
    if (op->reductions.count == MOST_REDUCTIONS) {
        report(checker->diagnostics, op->op->span,
               "the op '%s' has more than the limit of %d reductions", op->op->name,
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
    op->is_inexact |= adds && is_real(argument->type);

    Reduction *const reduction = NEW(checker->arena, Reduction);
    *reduction = model;
    reduction->index = op->reductions.count;
    reduction->argument = argument;
    reduction->result_type = model.fold >= FOLD_ARGMIN ? &types[TYPE_INT64]
                             : model.fold == FOLD_MEAN && !is_real(argument->type)
                                 ? &types[TYPE_FLOAT64]
                                 : argument->type;
    PUSH(checker->arena, op->reductions, reduction);

    const Size *const one = checker->spec->one;
    const Domain results = {model.axis == AXIS_EACH_ROW ? model.domain.rows : one,
                            model.axis == AXIS_EACH_COLUMN ? model.domain.cols : one};
    Value *const value = new_value(checker, VALUE_REDUCTION, reduction->result_type);
    value->reduction = reduction;
    value->was_integer = argument->was_integer;
    value->reductions = UINT64_C(1) << reduction->index;
    value->shape = shape_of_domain(checker, results, format(checker->arena, "%s(...)", call->text),
                                   call->span);
    return value;
}

Vector check_reduction(Checker *checker, const Expr *call, Axis axis, Fold fold)
{
    Vector result = check_expression(checker, call->operands.items[0]);
    const Shape *shape = &shapeless;
    for (int c = 0; shape && c < result.channels; c++)
        shape = merge_shapes(checker, shape, result.at[c]->shape);
    Reduction model = {.axis = axis, .fold = fold};
    if (!result.channels || !shape || !find_domain(checker, call, axis, shape, &model.domain))
        return failed;
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = reduce(checker, call, model, result.at[c]);
        if (!result.at[c])
            return failed;
    }
    return result;
}
