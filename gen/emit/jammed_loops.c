#include "emit/jammed_loops.h"

#include "emit/constants.h"
#include "emit/elements.h"
#include "ir/walks.h"
#include "loops/loops.h"
#include "schedule/trip_sheets.h"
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

static void move_to_trip(JamPrinter *self, int trip)
{
    self->jam.trips_ahead = trip ? format(self->printer->arena, "%d", trip) : NULL;
}

static void print_for_each_element(JamPrinter *self, const Step *pass)
{
    Printer *const printer = self->printer;
    const Device device = self->plan->device;
    add_line(printer, "%s", styles[device].pragma);
    add_line(printer, "for (%s nth = 0; nth < %s; nth++) {", styles[device].counter_type,
             in_all_channels(self, styles[device].count));
    printer->indent += INDENT;
    if (device == ON_GPU && self->plan->is_guarded)
        add_line(printer, "if (!at.has(nth))\n%*scontinue;", (int)printer->indent + INDENT, "");
    for (int trip = 0; trip < pass->trips; trip++) {
        move_to_trip(self, trip);
        print_trip(printer, pass->blocks[trip], pass->trips > 1);
    }
    printer->indent -= INDENT;
    add_line(printer, "}");
}

/* As a function of the trip within the leap, and of `more` parameters. */
static const char *print_for_any_trip(Printer printer, const Value *value, const char *more)
{
    Jam jam = *printer.jam;
    jam.trips_ahead = name_for(printer.names, "later", "_trips");
    printer.jam = &jam;
    printer.statements = NULL;
    return print_lambda(printer.arena, "&",
                        format(printer.arena, "int %s%s", jam.trips_ahead, more),
                        print_expression(&printer, value));
}

static void print_sheet(Printer *printer, const Step *step)
{
    Arena *const arena = printer->arena;
    const Value *const read = step->variable->value;
    const Input *const input = input_for(arena, printer->plan, read);
    const Pixel pixel = pixel_of_input(input);
    const bool is_on_cpu = printer->plan->device == ON_CPU;
    const char *const view = printer->spell(printer->names, printer->plan, input);
    const char *const arguments[] = {
        is_on_cpu ? view : "at",
        is_on_cpu ? "run" : view,
        is_on_cpu ? size_text(arena, pixel) : offset_name(printer->names, input),
        step->trips == 1 ? print_expression(printer, read->operands[PLANES])
                         : print_for_any_trip(*printer, read->operands[PLANES], ""),
        border_constant(input->array->edges[PLANES].border),
        NULL};
    const char *const loader =
        is_on_cpu ? "c2d_sheet_run("
        : step->trips == 1
            ? format(arena, "c2d_load_sheet<%s>(", pixel_text(arena, pixel))
            : format(arena, "c2d_load_sheets<%d, %s>(", step->trips, pixel_text(arena, pixel));
    add_line(printer, "const %s %s = %s",
             is_on_cpu ? format(arena, "%s *const", pixel.type->c_name) : "auto",
             variable_name(printer->names, printer->plan, step->variable),
             print_list(arena, loader, arguments, ");"));
}

static void print_rows(Printer *printer, const Step *step)
{
    Arena *const arena = printer->arena;
    const Value *const read = step->variable->value;
    const Input *const input = input_for(arena, printer->plan, read);
    const char *const arguments[] = {
        "at",
        printer->spell(printer->names, printer->plan, input),
        offset_name(printer->names, input),
        print_for_any_trip(*printer, picked_by(arena, read), ", int nth"),
        print_borders(arena, input->array),
        format(arena, "/*outside=*/%s", print_border_number(arena, input->array)),
        NULL};
    const char *const loader = format(arena, "c2d_load_rows<%d, %s>(", step->trips,
                                      pixel_text(arena, pixel_of_input(input)));
    add_line(printer, "const auto %s = %s",
             variable_name(printer->names, printer->plan, step->variable),
             print_list(arena, loader, arguments, step->trips > 1 ? ");" : ")[0];"));
}

/* Over nothing, an inner loop gives the limit of its own terms, which may be of a narrower type. */
static const char *start_of(Printer *printer, const Statement *outer, const Statement *inner)
{
    const Value *const without_rows = outer->variable->loop->start;
    const Value *const with_rows = inner->variable->loop->start;
    if (outer == inner || constant_trips(outer) || same_value(without_rows, with_rows))
        return print_bound(printer, with_rows);
    return format(printer->arena, "(" GROUP "%s <= %s" GAP "? %s" GAP ": %s" END_GROUP ")",
                  print_bound(printer, outer->value), print_bound(printer, outer->last),
                  print_bound(printer, with_rows), print_bound(printer, without_rows));
}

static void print_window(JamPrinter *self, const Statement *loop, Separable window)
{
    Printer *const printer = self->printer;
    Arena *const arena = printer->arena;
    const Variable *const result = window.nest.step->variable;
    const Fold fold = loop->variable->loop->fold;
    const Type *const held = held_type(self->plan, result);
    const char *const type = held->c_name;
    const char *const folded =
        fold == FOLD_SUM && (held->class != CLASS_SIGNED || held != result->type)
            ? "so_far + next"
            : format(arena, "c2d_%s_%s(so_far, next)", fold == FOLD_SUM ? "add" : fold_names[fold],
                     result->type->suffix);
    Printer in_line = *printer;
    in_line.statements = NULL;
    const bool is_lone = window.nest.inner == loop;
    static const char *const ends[][2] = {{"top", "bottom"}, {"left", "right"}, {"first", "last"}};
    const char *arguments[10] = {"at", variable_name(printer->names, printer->plan, result)};
    const char **next = arguments + 2, *parameters = "int nth";
    FOR_EACH_DIMENSION (d) {
        const Statement *const own = window.loops[d];
        if (!own)
            continue;
        const char *const *const names = ends[is_lone ? RANK : d];
        *next++ = format(arena, "/*%s=*/%s", names[0], print_expression(printer, own->value));
        *next++ = format(arena, "/*%s=*/%s", names[1], print_expression(printer, own->last));
        parameters = format(arena, "%s, int64_t %s", parameters,
                            variable_name(printer->names, printer->plan, own->variable));
    }
    *next++ = format(arena, "/*start=*/(%s)%s", type, start_of(printer, loop, window.nest.inner));
    *next++ = print_lambda(arena, "", format(arena, "%s so_far, %s next", type, type), folded);
    *next = print_lambda(arena, "&", parameters, print_expression(&in_line, window.nest.term));
    add_line(printer, "c2d_fold_window<%s>%s",
             is_lone ? format(arena, "%s, /*direction=*/%d",
                              window.loops[ROWS] ? "C2D_DOWN" : "C2D_ACROSS", window.direction)
                     : format(arena, "/*keeps_order=*/%s", window.keeps_order ? "true" : "false"),
             print_list(arena, "(", arguments, ");"));
}

static const char *pragma_for(Arena *arena, int unrolling)
{
    return unrolling == UNROLL_AS_IT_LIKES ? NULL
           : unrolling == UNROLL_IN_FULL   ? "C2D_UNROLL"
           : unrolling == UNROLL_NOT       ? "C2D_DO_NOT_UNROLL"
                                           : format(arena, "C2D_UNROLL_BY(%d)", unrolling);
}

static void print_step(JamPrinter *self, const Step *step);

static void print_nested(JamPrinter *self, const Step *owner)
{
    Printer *const printer = self->printer;
    printer->indent += INDENT;
    FOR_EACH (Step, step, owner->steps)
        print_step(self, step);
    if (owner->kind == STEP_LEAP) {
        add_line(printer, "%s += %d;", variable_name(printer->names, self->plan, self->jam.counter),
                 owner->trips - 1);
        add_line(printer, "continue;");
    }
    printer->indent -= INDENT;
    add_line(printer, "}");
}

static void print_step(JamPrinter *self, const Step *step)
{
    Printer *const printer = self->printer;
    const Statement *const statement = step->statement;
    move_to_trip(self, step->trip);
    switch (step->kind) {
    case STEP_STATEMENT:
        print_statement(printer, statement);
        break;
    case STEP_LOOP:
        print_loop_head(printer, statement, pragma_for(printer->arena, step->unrolling));
        print_nested(self, step);
        break;
    case STEP_LEAP:
        self->jam.counter = statement->variable;
        add_line(printer, "if (%s + %d <= %s) { /* %d trips in one pass */",
                 variable_name(printer->names, self->plan, statement->variable), step->trips - 1,
                 print_bound(printer, statement->last), step->trips);
        print_nested(self, step);
        break;
    case STEP_ROOM:
        declare_array(self, step->variable);
        break;
    case STEP_SHEET:
        (step->variable->value->access->crosses_planes ? print_sheet : print_rows)(printer, step);
        break;
    case STEP_ELEMENTS:
        print_for_each_element(self, step);
        break;
    case STEP_WINDOW:
        print_window(self, statement, *step->window);
        break;
    }
}

const char *print_jammed_loops(Printer *printer)
{
    const StagePlan *const plan = printer->plan;
    if (!plan->jammed.count)
        return "";
    JamPrinter self = {.printer = printer, .plan = plan};
    memcpy(self.jam.axes, styles[plan->device].axes, sizeof self.jam.axes);
    Text text = {.arena = printer->arena};
    printer->statements = &text;
    printer->jam = &self.jam;
    const Stmt *quoted = NULL;
    FOR_EACH (Step, step, plan->loops->jammed) {
        quote_source(printer, step->statement, &quoted);
        print_step(&self, step);
    }
    printer->statements = NULL;
    printer->jam = NULL;
    return arena_copy(printer->arena, text.bytes, text.length - 1);
}
