/* Reductions and scans over arrays. */
#include <math.h>

#include "check/checker.h"

/* No memory holds enough of these for their total to pass 64 bits. Larger ones are added in 128. */
enum { SMALL_TERM = 1 << 22 };

static const Vector failed = {0};

static const Size *settle_dimension(Checker *checker, const Shape *shape, Dimension dimension)
{
    const Claims hints = shape->hints[dimension];
    if (shape->extent[dimension])
        return shape->extent[dimension]->size;
    if (!hints.first && shape->index_use[dimension]) {
        report(checker->diagnostics, *shape->index_use[dimension],
               "nothing in this reduction says what '%s' ranges over", axis_name(dimension));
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

bool find_domain(Checker *checker, const Expr *call, const Shape *shape, Reduction *reduction)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    Domain *const domain = &reduction->domain;
    if (!shape->has_array && !shape->hints[ROWS].first && !shape->hints[COLS].first &&
        !shape->hints[PLANES].first) {
        report(diagnostics, call->span, "'%s' has nothing to range over: its argument has no shape",
               call->text);
        advise(diagnostics, "name an array in it, bare or as a[i][j]");
        return false;
    }
    *domain =
        (Domain){settle_dimension(checker, shape, ROWS), settle_dimension(checker, shape, COLS),
                 settle_dimension(checker, shape, PLANES)};
    if (!domain->rows || !domain->cols || !domain->planes)
        return false;
    if (is_lengths(domain->cols) && reduction->scope == SCOPE_EACH_COLUMN && !reduction->is_scan) {
        report(diagnostics, call->head, "'%s' needs a rectangle, but its argument is jagged",
               call->text);
        return false;
    }
    return check_domain(checker, *domain, call->head, "this reduction") &&
           check_sliceable(checker, *domain, call->head, true) &&
           check_fits(checker, shape, *domain, "");
}

static const Value *reduce(Checker *checker, const Expr *call, Reduction model,
                           const Value *argument)
{
    Program *const program = checker->program;
    if (checker->reductions == MOST_REDUCTIONS) {
        report(checker->diagnostics, program->op->span,
               "the op '%s' has more than the limit of %d reductions", program->op->name,
               MOST_REDUCTIONS);
        advise(checker->diagnostics,
               "each channel and each scan counts as one, and a variance as three; split the op");
        return NULL;
    }
    const bool is_arithmetic = model.fold <= FOLD_PROD;
    argument = settle(checker, argument);
    const Type *const own_type = argument->type;
    const bool is_widened =
        !is_arithmetic && model.fold <= FOLD_MAX && argument->traits & IS_WIDENED;
    const bool can_overflow =
        !is_real(own_type) &&
        (model.fold == FOLD_PROD ||
         (model.fold == FOLD_SUM &&
          !fits_type(range_of_total(argument->range, LIKELY_TERMS), &types[TYPE_INT64])));
    if (is_real(argument->type))
        argument = promote(checker, argument);
    else if (model.fold == FOLD_MEAN && argument->range.low >= -SMALL_TERM &&
             argument->range.high <= SMALL_TERM)
        argument = convert(checker, argument, &types[TYPE_INT32]);
    else if (is_arithmetic && argument->type != &types[TYPE_UINT64])
        argument = convert(checker, argument, &types[TYPE_INT64]);
    program->is_inexact |= is_arithmetic && is_real(argument->type);

    checker->reductions++;
    if (argument->shape->loop && argument->shape->loop->is_open) {
        report(checker->diagnostics, call->head,
               "a reduction cannot use the counter of a loop around it");
        advise(checker->diagnostics, "put the loop inside the reduction");
        return NULL;
    }
    const Size *const one = checker->spec->one;
    const Domain results = {
        model.is_scan || model.scope == SCOPE_EACH_ROW ? model.domain.rows : one,
        model.is_scan || model.scope == SCOPE_EACH_COLUMN ? model.domain.cols : one,
        model.scope == SCOPE_ALL ? one : model.domain.planes};
    Value *const folded = make_reduction(checker->arena, model, argument);
    folded->was_integer = argument->was_integer;
    folded->traits =
        (Traits)(IS_FROM_DATA | (argument->traits & MAY_HAVE_WRAPPED) |
                 (can_overflow ? MAY_HAVE_WRAPPED : 0) | (is_widened ? IS_WIDENED : 0) |
                 (is_real(folded->type) ? argument->traits & (LACKS_DIGITS | LACKS_DATAS_DIGITS)
                                        : 0));
    folded->shape = shape_of_domain(checker, results, format(checker->arena, "%s(...)", call->text),
                                    call->span);
    const Value *const value = named_as(checker, ORIGIN_RESULT, call->text, scalar(folded)).at[0];
    if (is_widened && !model.is_scan)
        return or_limit_of_int32(checker, model.fold, value, call->text, call->head);
    const Value *const over_nothing = start_of(checker, model.fold, own_type);
    if (!is_real(own_type) || is_arithmetic || model.fold >= FOLD_ARGMIN || model.is_scan ||
        isinf(over_nothing->real))
        return value;
    /* The fold is of float32, and so gives an infinity over nothing. */
    return apply_function(checker, find_function(fold_names[model.fold]),
                          (const Value *[]){value, over_nothing, NULL}, call->head);
}

const Value *count_truths(Checker *checker, Reduction model, const Value *truth, Span span)
{
    model.fold = FOLD_SUM;
    return truth ? reduce(checker, &(Expr){EXPR_CALL, .span = span, .head = span, .text = "passed"},
                          model, truth)
                 : NULL;
}

/* From the distances to the mean, which stay small where the mean is large. The mean of those
 * distances is what rounding took from it. */
static const Value *variance_of(Checker *checker, const Expr *call, Reduction model,
                                const Value *argument)
{
    const Span span = call->head;
    argument = settle(checker, argument);
    argument = is_real(argument->type) ? promote(checker, argument)
                                       : convert(checker, argument, &types[TYPE_FLOAT64]);
    argument = named(checker, "term", scalar(argument), 1).at[0];
    const Value *const mean = reduce(checker, call, model, argument);
    const Value *const distance =
        mean ? named(checker, "distance",
                     scalar(apply_binary(checker, &operators[OP_SUB], argument, mean, span)), 0)
                   .at[0]
             : NULL;
    const Value *const error = distance ? reduce(checker, call, model, distance) : NULL;
    const Value *const squares =
        error ? reduce(checker, call, model,
                       apply_binary(checker, &operators[OP_MUL], distance, distance, span))
              : NULL;
    if (!squares)
        return NULL;
    const Value *const variance =
        apply_binary(checker, &operators[OP_SUB], squares,
                     apply_binary(checker, &operators[OP_MUL], error, error, span), span);
    return apply_function(
        checker, find_function("max"),
        (const Value *[]){variance, real_constant(checker, variance->type, 0), NULL}, span);
}

static const Value *apply_reduction(Checker *checker, const Expr *call, const ReductionKind *kind,
                                    Reduction model, const Value *argument)
{
    if (kind->form < AS_VARIANCE) {
        model.name = kind->form == AS_FOLD ? NULL : kind->name;
        return reduce(checker, call, model,
                      kind->form == OF_TRUTHS ? convert(checker, argument, &types[TYPE_BOOL])
                                              : argument);
    }
    const Value *const variance = variance_of(checker, call, model, argument);
    return variance && kind->form == AS_DEVIATION
               ? apply_function(checker, find_function("sqrt"),
                                (const Value *[]){variance, NULL, NULL}, call->head)
               : variance;
}

static bool check_place(Checker *checker, const Expr *call, Scope scope)
{
    const Along along = checker->program->op->along;
    if (along != ALONG_NOTHING && runs_along(scope, dimension_of(along))) {
        report(checker->diagnostics, call->head, "'%s' goes along %s, as this recurrence does",
               call->text, axis_name(dimension_of(along)));
        advise(checker->diagnostics, "store %s(...) to an array, in an op of its own", call->text);
        return false;
    }
    if (along != ALONG_NOTHING)
        go_by_slices(checker);
    if (checker->bodies || checker->bounds) {
        report(checker->diagnostics, call->head,
               "a reduction or a scan cannot stand in the body of an 'if' or a loop, or in a "
               "loop's condition");
        advise(checker->diagnostics,
               "it runs for all elements together: name its result before, as in 'let t = %s(...)'",
               call->text);
    }
    return !checker->bodies && !checker->bounds;
}

Vector check_reduction(Checker *checker, const Expr *call, Scope scope, const ReductionKind *kind)
{
    if (!check_place(checker, call, scope))
        return failed;
    Vector result = check_expression(checker, call->operands.items[0]);
    const Shape *shape = &shapeless;
    for (int c = 0; shape && c < result.channels; c++)
        shape = merge_shapes(checker, shape, result.at[c]->shape);
    Reduction model = {.scope = scope, .fold = kind->fold, .is_scan = kind->form == AS_SCAN};
    if (!result.channels || !shape || !find_domain(checker, call, shape, &model))
        return failed;
    if (model.is_scan && scope == SCOPE_EACH_COLUMN)
        note_order(checker, model.domain, ROWS);
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = apply_reduction(checker, call, kind, model, result.at[c]);
        if (!result.at[c])
            return failed;
    }
    return result;
}
