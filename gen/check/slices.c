/* A recurrence that reads all of the row before its own, or reduces it, is a repeat over the rows.
 * The same goes for columns and planes, and all three are called slices here. */
#include "check/op_checker.h"

static const Array *first_target(const OpChecker *whole) { return whole->routine->stored.items[0]; }

bool check_sliceable(Checker *checker, Domain domain, Span span, bool may_have_one)
{
    if (checker->program->op->along == ALONG_NOTHING || !checker->findings->goes_by_slices ||
        !checker->whole->routine->stored.count)
        return true;
    const Dimension along = dimension_of(checker->program->op->along);
    const Array *const first = first_target(checker->whole);
    const Size *const size = size_along(domain, along);
    if (!is_rectangular(domain)) {
        report(checker->diagnostics, span,
               "a recurrence over jagged arrays reads only its own line, along i or j, and has no "
               "reductions");
        advise(checker->diagnostics, "pad the arrays to rectangles, or split the op");
        return false;
    }
    if (size == size_in(first, along) || (may_have_one && is_one(size)))
        return true;
    report(checker->diagnostics, span, "along %s this has the size %s, but %s", axis_name(along),
           size->text, describe_shape(checker->arena, first->name, domain_of(first)));
    return false;
}

static Expr *new_syntax(Arena *arena, ExprKind kind, const char *text, Span span)
{
    Expr *const expr = NEW(arena, Expr);
    *expr = (Expr){kind, .span = span, .head = span, .text = text};
    return expr;
}

/* As if the spec said `repeat (target.rows)`. */
static const Stmt *repeat_over(Arena *arena, const Array *target, Dimension along, Span span)
{
    Expr *const count = new_syntax(arena, EXPR_MEMBER, size_name(along), span);
    PUSH(arena, count->operands, new_syntax(arena, EXPR_NAME, target->name, span));
    Stmt *const repeat = NEW(arena, Stmt);
    *repeat = (Stmt){STMT_REPEAT, span, .value = count};
    return repeat;
}

void check_slices(OpChecker *whole)
{
    Arena *const arena = whole->arena;
    const Op *const op = whole->routine->op;
    const Dimension along = dimension_of(op->along);
    const Stmt *const source = repeat_over(arena, first_target(whole), along, op->span);
    HostValue count;
    add_part_for_value(whole, &(Wanted){source, .result = &count});
    const char *name = along == ROWS ? "row" : along == COLS ? "column" : "sheet";
    while (map_get(&whole->spec->symbol_by_name, name))
        name = format(arena, "own_%s", name);
    Param *const counter = NEW(arena, Param);
    *counter = (Param){name, "", whole->spec->params.count, .type = &types[TYPE_INT64]};
    Action *const repeat =
        add_action(whole, (Action){ACTION_REPEAT, source, .value = count, .counter = counter,
                                   .counts_down = goes_backward(op->along)});
    whole->actions = &repeat->body;
    add_part(whole, op->statements);
    FOR_EACH (Action, action, repeat->body) {
        Program *const part = action->part;
        Op *const unordered = memcpy(NEW(arena, Op), part->op, sizeof *unordered);
        unordered->along = ALONG_NOTHING;
        part->op = unordered;
        part->slice = counter;
        part->sliced = along;
        part->is_whole_slice = repeat->body.count == 1;
        part->slices_go_backward = repeat->counts_down;
        PUSH(arena, part->params, counter);
    }
}
