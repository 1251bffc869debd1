#include "emit/jammed_loops.h"

#include "emit/hoisting.h"
#include "schedule/jam.h"
#include "schedule/separable.h"
#include "schedule/window_sums.h"

/* How a device goes over the elements that it has at one time. */
static const struct {
    const char *room, *count, *counter_type, *pragma, *axes[RANK];
} styles[DEVICES] = {
    [ON_CPU] =
        {"C2D_SHORT_RUN", "run.count", "int64_t", "C2D_INDEPENDENT", {"run.i", "(run.j + nth)"}},
    [ON_GPU] = {"at.size", "at.size", "int", "C2D_UNROLL", {"at.i(nth)", "at.j(nth)"}},
};

typedef struct JamPrinter {
    Printer *printer;
    const StagePlan *plan;
    Jam jam;
} JamPrinter;

static const char *in_all_channels(const JamPrinter *self, const char *elements)
{
    return in_scalars(self->printer->arena, self->plan->jammed_channels, elements);
}

static void declare_array(JamPrinter *self, const Variable *variable)
{
    self->jam.is_array[variable->number] = true;
    const bool has_gaps = self->plan->device == ON_GPU && self->plan->is_guarded;
    add_line(self->printer, "%s %s[%s]%s;", held_type(self->plan, variable)->c_name,
             variable_name(self->printer->names, self->printer->plan, variable),
             in_all_channels(self, styles[self->plan->device].room), has_gaps ? " = {}" : "");
}

/* One trip among several needs a scope for what it declares. */
static void print_trip(Printer *printer, Block block, bool has_others)
{
    bool has_scope = false;
    FOR_EACH (Statement, statement, block)
        has_scope |= has_others && statement->kind == STATEMENT_LET;
    if (has_scope)
        add_line(printer, "{");
    printer->indent += has_scope ? INDENT : 0;
    FOR_EACH (Statement, statement, block)
        print_statement(printer, statement);
    printer->indent -= has_scope ? INDENT : 0;
    if (has_scope)
        add_line(printer, "}");
}

/* Statements [first, end) of the block, in one loop over the elements, for so many trips. */
static void print_for_each_element(JamPrinter *self, Block block, int first, int end, int trips)
{
    Printer *const printer = self->printer;
    const Device device = self->plan->device;
    for (int k = first; k < end; k++) {
        if (block.items[k]->kind != STATEMENT_LET)
            continue;
        const Variable *const variable = block.items[k]->variable;
        const Block rest = {block.items + end, block.count - end};
        if (uses_variable(rest, variable) || self->plan->facts[variable->number].is_jam_result ||
            has_statement(rest, STATEMENT_ASSIGN, variable))
            declare_array(self, variable);
    }
    Text *const outside = printer->statements;
    Text inside = {.arena = printer->arena};
    self->jam.hoist = print_hoisted;
    self->jam.before = outside;
    self->jam.declared = &(Map){.arena = printer->arena};
    self->jam.indent = printer->indent;
    printer->statements = &inside;
    add_line(printer, "%s", styles[device].pragma);
    add_line(printer, "for (%s nth = 0; nth < %s; nth++) {", styles[device].counter_type,
             in_all_channels(self, styles[device].count));
    printer->indent += INDENT;
    if (device == ON_GPU && self->plan->is_guarded)
        add_line(printer, "if (!at.has(nth))\n%*scontinue;", (int)printer->indent + INDENT, "");
    self->jam.trips = trips;
    for (int trip = 0; trip < trips; trip++) {
        self->jam.trip = trip;
        self->jam.trips_ahead = trip ? format(printer->arena, "%d", trip) : NULL;
        print_trip(printer, (Block){block.items + first, end - first}, trips > 1);
    }
    self->jam.trips_ahead = NULL;
    printer->indent -= INDENT;
    add_line(printer, "}");
    printer->statements = outside;
    self->jam.hoist = NULL;
    self->jam.before = NULL;
    self->jam.declared = NULL;
    text_add(outside, text_string(&inside));
}

static void print_trips_together(JamPrinter *self, const Statement *loop)
{
    const int trips = trips_in_a_pass(self->plan, loop);
    if (trips == 1)
        return;
    Printer *const printer = self->printer;
    const char *const counter = variable_name(printer->names, self->plan, loop->variable);
    add_line(printer, "if (%s + %d <= %s) { /* %d trips in one pass */", counter, trips - 1,
             print_bound(printer, loop->last), trips);
    printer->indent += INDENT;
    self->jam.counter = loop->variable;
    print_for_each_element(self, loop->body, 0, loop->body.count, trips);
    add_line(printer, "%s += %d;", counter, trips - 1);
    add_line(printer, "continue;");
    printer->indent -= INDENT;
    add_line(printer, "}");
}

/* Over nothing, an inner loop gives the limit of its own terms, which may be of a narrower type. */
static const char *start_of(Printer *printer, const Statement *outer, const Statement *inner)
{
    const Value *const without_rows = outer->variable->loop->start;
    const Value *const with_rows = inner->variable->loop->start;
    if (constant_trips(outer) || same_value(without_rows, with_rows))
        return print_bound(printer, with_rows);
    return format(printer->arena, "(" GROUP "%s <= %s" GAP "? %s" GAP ": %s" END_GROUP ")",
                  print_bound(printer, outer->value), print_bound(printer, outer->last),
                  print_bound(printer, with_rows), print_bound(printer, without_rows));
}

static void print_separated(JamPrinter *self, const Statement *loop)
{
    Printer *const printer = self->printer;
    Arena *const arena = printer->arena;
    Separable window;
    is_separable(arena, self->plan, loop, printer->is_fast, &window);
    const Variable *const result = window.nest.step->variable;
    const Fold fold = loop->variable->loop->fold;
    const Type *const held = held_type(self->plan, result);
    const char *const type = held->c_name;
    const char *const folded =
        fold == FOLD_SUM && (held->class != CLASS_SIGNED || held != result->type)
            ? "so_far + next"
            : format(arena, "c2d_%s_%s(so_far, next)", fold == FOLD_SUM ? "add" : fold_names[fold],
                     result->type->suffix);
    declare_array(self, result);
    Printer in_line = *printer;
    in_line.statements = NULL;
    const char *const arguments[] = {
        "at",
        variable_name(printer->names, printer->plan, result),
        format(arena, "/*top=*/%s", print_expression(printer, window.loops[ROWS]->value)),
        format(arena, "/*bottom=*/%s", print_expression(printer, window.loops[ROWS]->last)),
        format(arena, "/*left=*/%s", print_expression(printer, window.loops[COLS]->value)),
        format(arena, "/*right=*/%s", print_expression(printer, window.loops[COLS]->last)),
        format(arena, "/*start=*/(%s)%s", type, start_of(printer, loop, window.nest.inner)),
        print_lambda(arena, "", format(arena, "%s so_far, %s next", type, type), folded),
        print_lambda(
            arena, "&",
            format(arena, "int nth, int64_t %s, int64_t %s",
                   variable_name(printer->names, printer->plan, window.loops[ROWS]->variable),
                   variable_name(printer->names, printer->plan, window.loops[COLS]->variable)),
            print_expression(&in_line, window.nest.term)),
        NULL};
    add_line(printer, "c2d_fold_window</*keeps_order=*/%s>%s",
             window.keeps_order ? "true" : "false", print_list(arena, "(", arguments, ");"));
}

static const char *pragma_for(Arena *arena, const StagePlan *plan, const Statement *loop)
{
    if (plan->device == ON_CPU)
        return NULL;
    if (!plan->facts[loop->variable->number].is_rolled)
        return "C2D_UNROLL";
    if (trips_in_a_pass(plan, loop) > 1)
        return "C2D_DO_NOT_UNROLL";
    FOR_EACH (Statement, inner, loop->body) {
        if (is_jammed_loop(plan, inner) && plan->facts[inner->variable->number].is_rolled)
            return "C2D_DO_NOT_UNROLL";
    }
    return format(arena, "C2D_UNROLL_BY(%d)", TRIPS_AT_ONCE);
}

/* Whether statement k declares the state of a separated window. */
static bool starts_separated(const StagePlan *plan, Block block, int k)
{
    return k + 1 < block.count && is_separated(plan, block.items[k + 1]);
}

static void print_jammed_block(JamPrinter *self, Block block)
{
    Printer *const printer = self->printer;
    const StagePlan *const plan = self->plan;
    const Stmt *quoted = NULL;
    for (int k = 0, end = 1; k < block.count; k = end++) {
        const Statement *const statement = block.items[k];
        if (block.items == plan->jammed.items)
            quote_source(printer, statement, &quoted);
        if (starts_separated(plan, block, k)) {
            print_separated(self, block.items[end++]);
        } else if (is_jammed_loop(plan, statement)) {
            print_loop_head(printer, statement, pragma_for(printer->arena, plan, statement));
            printer->indent += INDENT;
            print_trips_together(self, statement);
            print_jammed_block(self, statement->body);
            printer->indent -= INDENT;
            add_line(printer, "}");
        } else if (runs_once(plan, statement)) {
            print_statement(printer, statement);
        } else {
            while (end < block.count && !runs_once(plan, block.items[end]) &&
                   !starts_separated(plan, block, end) &&
                   (block.items != plan->jammed.items ||
                    block.items[end]->source == statement->source))
                end++;
            print_for_each_element(self, block, k, end, 1);
        }
    }
}

const char *print_jammed_loops(Printer *printer)
{
    const StagePlan *const plan = printer->plan;
    if (!plan->jammed.count)
        return "";
    JamPrinter self = {.printer = printer, .plan = plan};
    memcpy(self.jam.axes, styles[plan->device].axes, sizeof self.jam.axes);
    self.jam.is_array = NEW_ARRAY(printer->arena, bool, plan->program->variables.count);
    Text text = {.arena = printer->arena};
    printer->statements = &text;
    printer->jam = &self.jam;
    print_jammed_block(&self, plan->jammed);
    printer->statements = NULL;
    printer->jam = NULL;
    return arena_copy(printer->arena, text.bytes, text.length - 1);
}
