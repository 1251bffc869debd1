/* A loop whose counter chooses a plane, as in sum(k, -1, 1, u[plane + k][i][j]), is pasted in once
 * for each trip. Each read then has a plane that is known before any element is computed, and so
 * can be as fast as a read of a 2D array. */
#include "check/checker.h"

enum {
    MOST_PASTED_TRIPS = 32, /* of all the loops around a statement */
    MOST_FOLLOWED_CALLS = 16
};

typedef struct Search {
    const Spec *spec;
    int calls_left; /* to follow, so that the search ends soon */
} Search;

static bool any_chooses_plane(Search *search, Stmts statements, const char *counter);

static bool chooses_plane(Search *search, const Expr *expr, const char *counter)
{
    if (!expr)
        return false;
    bool does = expr->kind == EXPR_INDEX && expr->operands.count == 1 + AXES &&
                mentions(expr->operands.items[1], counter);
    const Definition *const called =
        expr->kind == EXPR_CALL ? map_get(&search->spec->definitions, expr->text) : NULL;
    for (int k = 0; k < expr->operands.count && !does; k++) {
        const Expr *const operand = expr->operands.items[k];
        does =
            chooses_plane(search, operand, counter) ||
            (called && k < called->head->operands.count && mentions(operand, counter) &&
             search->calls_left-- > 0 &&
             any_chooses_plane(search, called->statements, called->head->operands.items[k]->text));
    }
    return does;
}

static bool any_chooses_plane(Search *search, Stmts statements, const char *counter)
{
    bool does = false;
    FOR_EACH (Stmt, statement, statements)
        does |= chooses_plane(search, statement->value, counter) ||
                chooses_plane(search, statement->target, counter) ||
                any_chooses_plane(search, statement->body, counter) ||
                any_chooses_plane(search, statement->otherwise, counter);
    return does;
}

static bool has_jump(Stmts statements)
{
    bool has = false;
    FOR_EACH (Stmt, statement, statements)
        has |= (statement->kind >= STMT_RETURN && statement->kind <= STMT_CONTINUE) ||
               has_jump(statement->body) || has_jump(statement->otherwise);
    return has;
}

/* 0 if they are not constant, or too many. */
static int trips_to_paste(const Checker *checker, const Value *first, const Value *last,
                          int64_t step)
{
    if (first->kind != VALUE_CONSTANT || last->kind != VALUE_CONSTANT || !step)
        return 0;
    const Wide trips = (last->range.low - first->range.low + step) / step;
    const int around = checker->pasted_trips ? checker->pasted_trips : 1;
    return trips > 0 && trips * around <= MOST_PASTED_TRIPS ? (int)trips : 0;
}

static int start_pasting(Checker *checker, int trips)
{
    const int around = checker->pasted_trips;
    checker->pasted_trips = around ? around * trips : trips;
    return around;
}

/* The counter is a variable and no constant, so that indices mean what they do in any loop. */
static bool declare_counter(Checker *checker, const Expr *name, Wide count)
{
    const Vector counter = scalar(bind(checker, ROLE_LOCAL, name->text, -1,
                                       integer_constant(checker, &types[TYPE_INT64], count)));
    return declare_local(checker, name, (Binding){BOUND_BY_LOOP, .value = counter});
}

static const Value *folded_in(Checker *checker, const Expr *call, Fold fold, const Value *total,
                              const Value *term)
{
    term = settle(checker, term);
    if (fold == FOLD_MIN || fold == FOLD_MAX)
        return apply_function(checker, find_function(fold_names[fold]),
                              (const Value *[]){total ? total : term, term, NULL}, call->head);
    return apply_binary(checker, &operators[fold == FOLD_SUM ? OP_ADD : OP_MUL],
                        total ? total : start_of(checker, fold, nominal_type(term)), term,
                        call->head);
}

bool paste_fold(Checker *checker, const Expr *call, Fold fold, const Value *const *bounds,
                Vector *result)
{
    const Expr *const name = call->operands.items[0];
    const Expr *const body = call->operands.items[3];
    const int trips = trips_to_paste(checker, bounds[0], bounds[1], 1);
    if (!trips || !chooses_plane(&(Search){checker->spec, MOST_FOLLOWED_CALLS}, body, name->text))
        return false;
    const int around = start_pasting(checker, trips);
    const int kept = checker->frame->in_scope.count;
    Vector total = {0};
    for (int trip = 0; trip < trips && (trip == 0 || total.channels); trip++) {
        const Vector term = declare_counter(checker, name, bounds[0]->range.low + trip)
                                ? check_expression(checker, body)
                                : (Vector){0};
        end_scope(checker, kept);
        total.channels = term.channels;
        for (int c = 0; c < total.channels; c++) {
            total.at[c] = folded_in(checker, call, fold, total.at[c], term.at[c]);
            total.channels = total.at[c] ? total.channels : 0;
        }
        total = named(checker, format(checker->arena, "%s_over_%s", fold_names[fold], name->text),
                      total, 0);
    }
    checker->pasted_trips = around;
    *result = above_suspicion(checker, total);
    return true;
}

bool paste_for(Checker *checker, const Stmt *statement, const Value *first, const Value *last,
               int64_t step)
{
    const int trips = trips_to_paste(checker, first, last, step);
    if (!trips || has_jump(statement->body) ||
        !any_chooses_plane(&(Search){checker->spec, MOST_FOLLOWED_CALLS}, statement->body,
                           statement->target->text))
        return false;
    const int around = start_pasting(checker, trips);
    const int kept = checker->frame->in_scope.count;
    const int earlier_errors = checker->diagnostics->error_count;
    checker->bounds++; /* which keeps reductions out, as the body of any loop does */
    for (int trip = 0; trip < trips && checker->diagnostics->error_count == earlier_errors;
         trip++) {
        if (declare_counter(checker, statement->target, first->range.low + (Wide)trip * step))
            check_statements(checker, statement->body);
        end_scope(checker, kept);
    }
    checker->bounds--;
    checker->pasted_trips = around;
    return true;
}
