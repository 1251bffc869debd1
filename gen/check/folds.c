/* Many values into one: loops within an element, and reductions over arrays. */
#include <math.h>

#include "check/checker.h"

/* No memory holds enough of these for their total to pass 64 bits. Larger ones are added in 128. */
enum { SMALL_TERM = 1 << 22 };

static const Vector failed = {0};

/* ---- Loops ---- */

static double greatest_real(const Type *type)
{
    return type == &types[TYPE_FLOAT8_E4M3] ? 448 : INFINITY;
}

/* `type` is the body's before promotion, whose limits an empty min or max gives. */
static const Value *start_of(Checker *checker, Fold fold, const Type *type)
{
    if (is_real(type))
        return real_constant(checker, promoted(type),
                             fold == FOLD_SUM   ? 0
                             : fold == FOLD_MIN ? greatest_real(type)
                                                : -greatest_real(type));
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

/* `trip` has the statements that the body needs first, or is NULL. */
static const Value *fold_loop(Checker *checker, Loop *loop, OpenBlock *trip, const Value *body)
{
    body = settle(checker, body);
    const bool stays_bool = body->type->class == CLASS_BOOL && loop->fold != FOLD_SUM;
    const Value *const start = start_of(checker, loop->fold, body->type);
    const Value *const operands[] = {loop->low, loop->high, promote(checker, body)};
    Value *folded = new_compound(checker, VALUE_LOOP, operands[2]->type, operands, 3);
    if (!folded)
        return NULL;
    folded->loop = loop;
    infer_loop_range(folded, body->type, loop->range.high - loop->range.low + 1);
    if (folded->outermost_loop >= loop->depth)
        folded->outermost_loop = 0;
    if (trip) {
        const char *const name =
            format(checker->arena, "%s_over_%s", fold_names[loop->fold], loop->counter->name);
        Value *const total = bind_state(checker, checker->block, name, -1, start, folded);
        Value *const next = make_fold_step(checker->arena, folded, total, operands[2]);
        next->shape = folded->shape;
        emit(checker, trip,
             (Statement){STATEMENT_ASSIGN, .value = next, .variable = total->variable});
        folded = total;
    } else {
        loop->start = start;
    }
    return stays_bool ? as_bool_again(checker, folded) : folded;
}

Loop *start_loop(Checker *checker, const Expr *name, const Value *low, const Value *high,
                 Suspects suspects)
{
    Loop *const loop = NEW(checker->arena, Loop);
    const Wide first = low->range.low;
    *loop = (Loop){.low = low,
                   .high = high,
                   .range = {first, high->range.high > first ? high->range.high : first},
                   .step = 1,
                   .depth = ++checker->loop_depth,
                   .is_open = true};
    loop->counter =
        add_variable(checker->program, (Variable){ROLE_COUNTER, name->text, .channel = -1,
                                                  .type = &types[TYPE_INT64], .loop = loop});
    Value *const counter = make_use(checker->arena, loop->counter);
    counter->shape = &shapeless;
    declare_local(checker, name, (Binding){BOUND_BY_LOOP, .value = {1, {counter}, suspects}});
    loop->earlier_work = checker->work;
    return loop;
}

void end_loop(Checker *checker, Loop *loop, int kept)
{
    enum { MOST_COUNTED_TRIPS = 16 };
    end_scope(checker, kept);
    checker->loop_depth--;
    loop->is_open = false;
    const double trips =
        lesser((double)(loop->range.high - loop->range.low + 1), MOST_COUNTED_TRIPS);
    checker->work += lesser((checker->work - loop->earlier_work) * (trips - 1), INT32_MAX);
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

    const int kept = checker->frame->in_scope.count;
    const Vector *const ends = checker->operands_so_far->at;
    Loop *const loop = start_loop(checker, arguments[0], bounds[0], bounds[1],
                                  suspects_of_counter(&ends[0], &ends[1]));
    loop->fold = fold;
    OpenBlock *const trip = open_block(checker);
    Vector result =
        checker->frame->in_scope.count > kept ? check_expression(checker, arguments[3]) : failed;
    close_block(checker);
    end_loop(checker, loop, kept);
    const bool has_statements = !paste_locals(checker, trip, &result);

    /* The channels share the loop, so they must agree on their type. */
    if (result.channels > 1 && result.at[0]->is_literal &&
        !unify(checker, result.at, result.channels, false, call->head))
        return failed;
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = fold_loop(checker, loop, has_statements ? trip : NULL, result.at[c]);
        if (!result.at[c])
            return failed;
    }
    if (has_statements)
        emit(checker, checker->block,
             (Statement){STATEMENT_LOOP, .value = loop->low, .last = loop->high,
                         .variable = loop->counter, .body = trip->statements});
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
    const Type *const own_type = argument->type;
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
    if (!hoist_feed(checker,
                    (Statement){STATEMENT_FEED, .value = argument, .reduction = reduction})) {
        report(checker->diagnostics, call->head,
               "a reduction cannot use the counter of a loop around it");
        advise(checker->diagnostics, "put the loop inside the reduction");
        return NULL;
    }
    const Size *const one = checker->spec->one;
    const Domain results = {model.scope == SCOPE_EACH_ROW ? model.domain.rows : one,
                            model.scope == SCOPE_EACH_COLUMN ? model.domain.cols : one};
    Value *const value = new_value(checker, VALUE_RESULT, reduction->result_type);
    value->reduction = reduction;
    value->was_integer = argument->was_integer;

    FOR_EACH_DIMENSION (d)
        value->varies_along[d] = results_vary_along(reduction, d);
    value->shape = shape_of_domain(checker, results, format(checker->arena, "%s(...)", call->text),
                                   call->span);
    if (isinf(greatest_real(own_type)) || (model.fold != FOLD_MIN && model.fold != FOLD_MAX))
        return value;
    /* The fold is of float32, and so gives an infinity over nothing. */
    return apply_function(checker, find_function(fold_names[model.fold]),
                          (const Value *[]){value, start_of(checker, model.fold, own_type), NULL},
                          call->head);
}

static bool check_place(Checker *checker, const Expr *call)
{
    if (checker->program->op->along != ALONG_NOTHING) {
        report(checker->diagnostics, call->head, "an op with 'along' cannot have a reduction");
        advise(checker->diagnostics, "store %s(...) to an array, in an op of its own", call->text);
        return false;
    }
    if (checker->bodies || checker->bounds) {
        report(
            checker->diagnostics, call->head,
            "a reduction cannot stand in the body of an 'if' or a loop, or in a loop's condition");
        advise(checker->diagnostics,
               "it runs for all elements together: name its result before, as in 'let t = %s(...)'",
               call->text);
    }
    return !checker->bodies && !checker->bounds;
}

Vector check_reduction(Checker *checker, const Expr *call, Scope scope, Fold fold)
{
    if (!check_place(checker, call))
        return failed;
    Vector result = check_expression(checker, call->operands.items[0]);
    const Shape *shape = &shapeless;
    for (int c = 0; shape && c < result.channels; c++)
        shape = merge_shapes(checker, shape, result.at[c]->shape);
    Reduction model = {.scope = scope, .fold = fold};
    if (!result.channels || !shape || !find_domain(checker, call, scope, shape, &model.domain))
        return failed;
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = reduce(checker, call, model, result.at[c]);
        if (!result.at[c])
            return failed;
    }
    return result;
}
