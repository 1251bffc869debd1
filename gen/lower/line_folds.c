/* A loop along a whole row or column, as in max(k, 0, W - 1, a[i][k]), is a reduction by another
 * name. It becomes one, so that many threads share it and its elements share its result. A sum or a
 * product of reals keeps its order, and so stays a loop, unless the op has `math: fast`. */
#include <math.h>

#include "ir/walks.h"
#include "lower/passes.h"
#include "lower/rewriting.h"

enum { SHORTEST_FIXED_LINE = 32 }; /* a shorter one is unrolled, which is faster */

typedef struct Finder {
    Program *program;
    int reductions;
} Finder;

/* One loop, taken as going along `axis`. */
typedef struct Line {
    Arena *arena;
    const Value *folded;
    Dimension axis;
    const Array *array; /* whose own elements it reads */
    bool is_possible;
} Line;

static bool is_own_counter(const Line *line, const Value *value)
{
    return is_counter(value) && value->variable->loop == line->folded->loop;
}

static bool ends_with(const Line *line, const Size *size)
{
    const Index last = normal_form(line->arena, line->folded->operands[LOOP_LAST], line->axis);
    if (is_constant_index(&last))
        return size->kind == SIZE_FIXED && size->value >= SHORTEST_FIXED_LINE &&
               last.offset.constant == size->value - 1;
    const Value *const term = last.offset.count == 1 ? last.offset.terms->value : NULL;
    return is_linear(&last) && !last.scale && last.offset.constant == -1 && term &&
           last.offset.terms->factor == 1 && term->kind == VALUE_SIZE && !term->operands[0] &&
           size_in(term->array, term->dimension) == size;
}

/* The counter may only be an index, since an axis also runs over the overhang. */
static bool note_value(void *context, const Value *value)
{
    Line *const line = context;
    line->is_possible &= !is_counter(value) && !is_state(value) &&
                         (value->kind != VALUE_LOOP || runs_along_domain(value));
    if (runs_along_domain(value))
        return false;
    if (value->kind != VALUE_READ || !is_own_counter(line, value->operands[line->axis]))
        return true;
    const Array *const array = value->access->array;
    const Dimension across = line->axis == ROWS ? COLS : ROWS;
    if (!line->array && is_axis(value->operands[across], across) &&
        (!value->operands[PLANES] || is_axis(value->operands[PLANES], PLANES)) &&
        ends_with(line, size_in(array, line->axis)))
        line->array = array;
    walk_value(value->operands[across], note_value, line);
    walk_value(value->operands[PLANES], note_value, line);
    return false;
}

/* Whether each element of `user` has a line in `domain`. */
static bool has_same_lines(const Line *line, Domain domain, Domain user)
{
    return user.planes == domain.planes &&
           (line->axis == COLS ? user.rows == domain.rows : user.cols == domain.cols);
}

static bool find_line(const Program *program, Line *line)
{
    const Value *const term = line->folded->operands[LOOP_TERM];
    line->is_possible = !term->varies_along[line->axis];
    walk_value(term, note_value, line);
    if (!line->is_possible || !line->array)
        return false;
    const Domain domain = domain_of(line->array);
    bool fits = line->axis == COLS || !is_jagged(domain);
    FOR_EACH (const Target, target, program->targets)
        fits &= has_same_lines(line, domain, target->domain);
    FOR_EACH (Reduction, reduction, program->reductions)
        fits &= has_same_lines(line, domain, reduction->domain);
    return fits;
}

static const Value *along_axis(void *context, const Value *value)
{
    const Line *const line = context;
    return is_own_counter(line, value) ? make_axis(line->arena, line->axis) : value;
}

static bool is_limit_of(Fold fold, const Value *start)
{
    return is_real(start->type) ? isinf(start->real)
                                : start->range.low == (fold == FOLD_MIN ? highest_of(start->type)
                                                                        : lowest_of(start->type));
}

static const Value *as_reduction(Line *line)
{
    const Value *const folded = line->folded;
    const Fold fold = folded->loop->fold;
    const bool is_extreme = fold == FOLD_MIN || fold == FOLD_MAX;
    const Value *term =
        rewritten(&(Rewriting){line->arena, along_axis, line}, folded->operands[LOOP_TERM]);
    if (!is_extreme && !is_real(term->type) && term->type->bytes < 8)
        term = make_conversion(line->arena, term, &types[TYPE_INT64]);
    const Reduction model = {.scope = line->axis == COLS ? SCOPE_EACH_ROW : SCOPE_EACH_COLUMN,
                             .fold = fold,
                             .domain = domain_of(line->array)};
    const Value *result =
        make_conversion(line->arena, make_reduction(line->arena, model, term), folded->type);
    const Value *const start = make_conversion(line->arena, folded->loop->start, folded->type);
    if (is_extreme && !is_limit_of(fold, start)) /* of a narrower type, for an empty line */
        result = make_fold_step(line->arena, folded, start, result);
    return result;
}

static const Value *along_line(void *context, const Value *value)
{
    Finder *const finder = context;
    const Program *const program = finder->program;
    if (value->kind != VALUE_LOOP || value->type->bytes > 8 ||
        !is_integer_constant(value->operands[LOOP_FIRST]) ||
        value->operands[LOOP_FIRST]->range.low != 0 || finder->reductions == MOST_REDUCTIONS ||
        (is_real(value->type) && value->loop->fold <= FOLD_PROD && !program->op->is_fast))
        return value;
    FOR_EACH_DIMENSION (d) {
        Line line = {program->arena, value, .axis = d};
        if (find_line(program, &line)) {
            finder->reductions++;
            return as_reduction(&line);
        }
    }
    return value;
}

void find_line_folds(Program *program)
{
    if (program->op->along != ALONG_NOTHING || program->op->filters || is_shared_form(program) ||
        program->shared)
        return;
    Finder finder = {program, program->reductions.count};
    FOR_EACH (Statement, statement, program->body) {
        if (statement->kind != STATEMENT_WHILE)
            statement->value =
                rewritten(&(Rewriting){program->arena, along_line, &finder}, statement->value);
    }
    refresh_named_values(program);
}
