/* Loops within an element that make one value of many. */
#include <math.h>

#include "check/checker.h"

static const Vector failed = {0};

static double greatest_real(const Type *type)
{
    return type == &types[TYPE_FLOAT8_E4M3] ? 448 : INFINITY;
}

const Value *start_of(Checker *checker, Fold fold, const Type *type)
{
    const bool is_extreme = fold == FOLD_MIN || fold == FOLD_MAX;
    if (is_real(type))
        return real_constant(checker, promoted(type),
                             !is_extreme        ? fold == FOLD_PROD
                             : fold == FOLD_MIN ? greatest_real(type)
                                                : -greatest_real(type));
    return integer_constant(checker, promoted(type),
                            !is_extreme        ? fold == FOLD_PROD
                            : fold == FOLD_MIN ? highest_of(type)
                                               : lowest_of(type));
}

const Value *or_limit_of_int32(Checker *checker, Fold fold, const Value *extreme, const char *name,
                               Span span)
{
    extreme = named(checker, name, scalar(extreme), 1).at[0];
    const Value *const is_empty = apply_binary(checker, &operators[OP_EQUAL], extreme,
                                               start_of(checker, fold, extreme->type), span);
    return apply_select(
        checker, (const Value *[]){is_empty, start_of(checker, fold, &types[TYPE_INT32]), extreme},
        span);
}

/* Whether a widened term can lie beyond what an empty fold of int32 gives. */
static bool is_beyond_empty(Fold fold, const Value *term)
{
    return term->traits & IS_WIDENED &&
           (fold == FOLD_MIN ? term->range.high > INT32_MAX
                             : fold == FOLD_MAX && term->range.low < INT32_MIN);
}

/* Whether that many terms can pass their type. */
static bool can_overflow(const Loop *loop, const Value *term, Wide trips)
{
    return is_number(term->type) &&
           (loop->fold == FOLD_PROD ||
            (loop->fold == FOLD_SUM && !fits_type(range_of_total(term->range, trips), term->type)));
}

/* `trip` has the statements that the body needs first, or is NULL. */
static const Value *fold_loop(Checker *checker, Loop *loop, OpenBlock *trip, const Value *body,
                              const Value *start)
{
    const bool stays_bool = body->type->class == CLASS_BOOL && loop->fold >= FOLD_MIN;
    const Wide trips = most_trips_of(loop);
    body = promote(checker, body);
    if (body->type == &types[TYPE_INT32] && can_overflow(loop, body, trips))
        body = widened(checker, body);
    const Value *const operands[] = {body, loop->low, loop->high};
    Value *folded = new_compound(checker, VALUE_LOOP, body->type, operands, 3);
    if (!folded)
        return NULL;
    folded->loop = loop;
    loop->start = start;
    loop->empty = start->range.low;
    infer_loop_range(folded);
    if (can_overflow(loop, body, trips < LIKELY_TERMS ? trips : LIKELY_TERMS))
        folded->traits |= MAY_HAVE_WRAPPED;
    if (folded->outermost_loop >= loop->depth)
        folded->outermost_loop = 0;
    if (trip) {
        Value *const total =
            bind_state(checker, checker->block, name_of_total(checker->arena, loop), -1,
                       convert(checker, start, folded->type), folded);
        total->variable->origin = ORIGIN_TOTAL;
        Value *const next = make_fold_step(checker->arena, folded, total, body);
        next->shape = folded->shape;
        emit(checker, trip,
             (Statement){STATEMENT_ASSIGN, .value = next, .variable = total->variable});
        folded = total;
    }
    return stays_bool ? as_bool_again(checker, folded) : folded;
}

Loop *start_own_loop(Checker *checker, const char *name, const Value *low, const Value *high)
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
        add_variable(checker->program, (Variable){ROLE_COUNTER, name, .channel = -1,
                                                  .type = &types[TYPE_INT64], .loop = loop});
    loop->counter->range_as_called = (Range){range_as_called(low).low, range_as_called(high).high};
    return loop;
}

Loop *start_loop(Checker *checker, const Expr *name, const Value *low, const Value *high)
{
    Loop *const loop = start_own_loop(checker, name->text, low, high);
    Value *const counter = make_use(checker->arena, loop->counter);
    counter->shape = copy_shape(checker, &(Shape){.loop = loop});
    declare_local(checker, name, (Binding){BOUND_BY_LOOP, .value = scalar(counter)});
    return loop;
}

void end_loop(Checker *checker, Loop *loop, int kept)
{
    end_scope(checker, kept);
    checker->loop_depth--;
    loop->is_open = false;
}

/* `any` and `all` end once every channel has its answer. */
static void add_early_end(Checker *checker, Loop *loop, OpenBlock *trip, Vector so_far, Span span)
{
    const Value *is_over = NULL;
    for (int c = 0; c < so_far.channels; c++) {
        const Value *const is_known =
            loop->fold == FOLD_MAX ? so_far.at[c]
                                   : apply_unary(checker, &operators[OP_NOT], so_far.at[c], span);
        is_over =
            c == 0 ? is_known : apply_binary(checker, &operators[OP_AND], is_over, is_known, span);
    }
    loop->ends_early = is_over != NULL;
    if (is_over)
        add_statement(checker->arena,
                      &emit(checker, trip, (Statement){STATEMENT_IF, .value = is_over})->body,
                      (Statement){STATEMENT_BREAK, .variable = loop->counter});
}

bool check_loop_head(Checker *checker, const Expr *call, int first, const Value *bounds[2])
{
    Expr *const *const arguments = call->operands.items + first;
    if (arguments[0]->kind != EXPR_NAME) {
        report(checker->diagnostics, arguments[0]->span,
               "expected a new name for the loop's counter");
        advise(checker->diagnostics, "the form is %s(k, lo, hi, expr)", call->text);
        return false;
    }
    for (int k = 0; k < 2; k++)
        bounds[k] = as_index(checker, check_expression(checker, arguments[1 + k]),
                             arguments[1 + k]->span, "a loop's bound");
    return bounds[0] && bounds[1];
}

static Vector check_loop(Checker *checker, Nest *nest, int first_argument);

static Vector check_body(Checker *checker, Nest *nest, int first_argument)
{
    const Expr *const next = nest->call->operands.items[first_argument];
    if (first_argument + 1 == nest->call->operands.count)
        return (nest->term ? nest->term : check_expression)(checker, next);
    if (!enter(checker, next->span, 1))
        return failed;
    const Vector inner = check_loop(checker, nest, first_argument);
    leave(checker, 1);
    return above_suspicion(checker, inner);
}

static void count_trips(Nest *nest, const Value *low, const Value *high)
{
    const Wide own = high->range.low >= low->range.low ? high->range.low - low->range.low + 1 : 0;
    const bool is_known = nest->trips >= 0 && is_known_integer(low) && is_known_integer(high) &&
                          own * nest->trips <= INT64_MAX;
    nest->trips = is_known ? own * nest->trips : -1;
}

static Vector check_loop(Checker *checker, Nest *nest, int first_argument)
{
    const Expr *const call = nest->call;
    const Fold fold = nest->fold;
    const bool of_truths = nest->of_truths;
    const Value *bounds[2];
    if (!check_loop_head(checker, call, first_argument, bounds))
        return failed;
    count_trips(nest, bounds[0], bounds[1]);

    const int kept = checker->frame->in_scope.count;
    Loop *const loop =
        start_loop(checker, call->operands.items[first_argument], bounds[0], bounds[1]);
    loop->fold = fold;
    OpenBlock *const trip = open_block(checker);
    Vector result = checker->frame->in_scope.count > kept
                        ? check_body(checker, nest, first_argument + LOOP_ARGUMENTS)
                        : failed;
    close_block(checker);
    end_loop(checker, loop, kept);
    for (int c = 0; of_truths && c < result.channels; c++)
        result.at[c] = convert(checker, result.at[c], &types[TYPE_BOOL]);
    const bool has_statements = of_truths || trip->statements.count;

    /* The channels share the loop, so they must agree on their type. */
    bool must_unify = false;
    bool passes_start = false;
    for (int c = 0; c < result.channels; c++) {
        must_unify |= result.channels > 1 &&
                      (result.at[0]->is_literal || result.at[c]->type != type_of(&result));
        passes_start |= is_beyond_empty(fold, result.at[c]);
    }
    if (!result.channels ||
        (must_unify && !unify(checker, result.at, result.channels, false, call->head)))
        return failed;
    const Value *const first = settle(checker, result.at[0]);
    const Value *const start =
        start_of(checker, fold, passes_start ? first->type : nominal_type(first));
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = fold_loop(checker, loop, has_statements ? trip : NULL,
                                 settle(checker, result.at[c]), start);
        if (!result.at[c])
            return failed;
    }
    if (of_truths)
        add_early_end(checker, loop, trip, result, call->head);
    if (has_statements)
        emit(checker, checker->block,
             (Statement){STATEMENT_LOOP, .value = loop->low, .last = loop->high,
                         .variable = loop->counter, .body = trip->statements});
    const bool may_be_empty = loop->low->range.high > loop->high->range.low;
    for (int c = 0; passes_start && may_be_empty && c < result.channels; c++)
        result.at[c] = or_limit_of_int32(checker, fold, result.at[c],
                                         name_of_total(checker->arena, loop), call->head);
    return result;
}

Vector check_nest(Checker *checker, Nest *nest)
{
    nest->trips = 1;
    return check_loop(checker, nest, 0);
}
