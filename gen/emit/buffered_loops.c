#include "emit/buffered_loops.h"

#include "emit/constants.h"
#include "emit/fields.h"
#include "loops/loops.h"

static const char *const variations[] = {NULL, "C2D_BY_LINE", "C2D_BY_COLUMN", "C2D_BY_ELEMENT"};
static const char *const axis_constants[] = {"C2D_ALONG_ROWS", "C2D_ALONG_COLS",
                                             "C2D_ALONG_PLANES"};
static const char *const counts[] = {NULL, "lines", "run.count", "elements"};

const char *print_axes(Arena *arena, const bool chosen[AXES])
{
    Text axes = {.arena = arena};
    FOR_EACH_AXIS (d) {
        if (chosen[d])
            text_add_item(&axes, " | ", axis_constants[d]);
    }
    return text_string(&axes);
}

static const Buffering *buffering_of(const Printer *printer)
{
    return printer->plan->loops->buffering;
}

static const char *name_of(Printer *printer, const Variable *variable)
{
    return variable_name(printer->names, printer->plan, variable);
}

/* For what is not in a buffer. */
static const char *spelling_of(Namer *names, const StagePlan *plan, const Input *input)
{
    if (input->kind == INPUT_AXIS)
        return plan->loops->buffering->spans_planes ? "plane[nth]" : "run.plane";
    if (input->kind >= INPUT_VIEW)
        return uniform_argument(names, input);
    const Pixel pixel = pixel_of_input(input);
    return format(names->arena,
                  pixel.channels > 1 ? "((const %s *)args.%s.data)" : "*(const %s *)args.%s.data",
                  pixel.type->c_name, field_name(names, input));
}

static void declare(Printer *printer, const Variable *buffer, const char *name, Variation variation)
{
    const char *const count = format(printer->arena, "%d", buffering_of(printer)->room[variation]);
    add_line(printer, "%s %s[%s];", buffer->type->c_name, name,
             in_scalars(printer->arena, buffer->channels, count));
}

/* Declares the room, and the buffer as the call's result. The last argument is left for the room.
 */
static void print_filling(Printer *printer, const Task *task, Variation variation, const char *head,
                          const char **arguments)
{
    const char *const name = name_of(printer, task->buffer);
    const char *const room = task->kind == TASK_MOVE ? name_of(printer, task->source)
                                                     : name_for(printer->names, name, "_room");
    int last = 0;
    while (arguments[last])
        last++;
    arguments[last] = room;
    if (task->kind != TASK_MOVE)
        declare(printer, task->buffer, room, variation);
    add_line(printer, "%s%s *const %s = %s", task->kind == TASK_OPEN ? "" : "const ",
             task->buffer->type->c_name, name, print_list(printer->arena, head, arguments, ");"));
}

static const char *bytes_of(Arena *arena, const Variable *buffer)
{
    return in_scalars(arena, buffer->channels, format(arena, "sizeof(%s)", buffer->type->c_name));
}

/* ---- Fetches ---- */

static const char *print_digit(Printer *printer, const Digit *digit)
{
    const char *divisor = NULL;
    FOR_EACH (const Value, next, digit->divisors) {
        const char *const own = print_expression(printer, next);
        divisor = divisor ? print_list(printer->arena, "c2d_both_divisors(",
                                       (const char *[]){divisor, own, NULL}, ")")
                          : own;
    }
    Text fields = {.arena = printer->arena};
    text_add(&fields, axis_constants[digit->axis]);
    add_field(&fields, "factor", print_expression(printer, digit->factor));
    add_field(&fields, "divisor", divisor ? divisor : "1");
    add_field(&fields, "modulus",
              digit->modulus ? print_expression(printer, digit->modulus) : "INT64_MAX");
    return braced(&fields);
}

/* `counter` is added to it, unless that is NULL. */
static const char *print_index(Printer *printer, const SplitIndex *index, Border border,
                               const Variable *counter)
{
    static const char *const factors[] = {[ROWS] = "by_i", [COLS] = "by_j", [PLANES] = "by_plane"};
    Text fields = {.arena = printer->arena};
    const Value *first = index->first;
    if (counter) {
        const Value *const use = make_use(printer->arena, (Variable *)counter);
        first = first ? make_binary(printer->arena, OP_ADD, first, use) : use;
    }
    add_field(&fields, "first", first ? print_expression(printer, first) : NULL);
    FOR_EACH_AXIS (d)
        add_field(&fields, factors[d],
                  index->by_axis[d] ? print_expression(printer, index->by_axis[d]) : NULL);
    add_field(&fields, "of_line",
              index->of_line ? name_of(printer, index->of_line->variable) : NULL);
    add_field(&fields, "of_column",
              index->of_column ? name_of(printer, index->of_column->variable) : NULL);
    Text digits = {.arena = printer->arena};
    FOR_EACH (Digit, digit, index->digits)
        text_add_item(&digits, "," GAP, print_digit(printer, digit));
    if (digits.length) {
        add_field(&fields, "digits",
                  format(printer->arena, "(const c2d_digit[])%s", braced(&digits)));
        add_field(&fields, "digit_count", format(printer->arena, "%d", index->digits.count));
    }
    add_field(&fields, "border", border >= BORDER_NUMBER ? NULL : border_constant(border));
    return fields.length ? braced(&fields) : NULL;
}

/* Declares the c2d_access, and returns its address. `trips` may be NULL. */
static const char *print_access(Printer *printer, const Task *task, const char *trips)
{
    static const char *const names[] = {[ROWS] = "row", [COLS] = "col", [PLANES] = "plane"};
    Arena *const arena = printer->arena;
    const Fetch *const fetch = task->fetch;
    const Array *const array = fetch->input->array;
    Text fields = {.arena = arena};
    add_field(&fields, "type", type_constant(arena, array));
    add_field(&fields, "number", print_border_address(arena, array));
    add_field(&fields, "has_plane", task->buffer->value->operands[PLANES] ? "true" : NULL);
    add_field(&fields, "has_own_planes", fetch->follows[PLANES] ? "true" : NULL);
    FOR_EACH_AXIS (d) {
        if (task->buffer->value->operands[d])
            add_field(&fields, names[d],
                      print_index(printer, &fetch->indices[d], array->edges[d].border,
                                  d == COLS && fetch->loop ? fetch->loop->variable : NULL));
    }
    add_field(&fields, "trips", trips);
    const char *const name = name_for(printer->names, name_of(printer, task->buffer), "_access");
    add_line(printer, "const c2d_access %s = %s;", name, braced(&fields));
    return format(arena, "&%s", name);
}

static const char *view_of(Printer *printer, const Input *input)
{
    return format(printer->arena, "&args.%s", field_name(printer->names, input));
}

/* Its values are a buffer as they are. */
static void print_jagged(Printer *printer, const char *qualifier, const Variable *buffer,
                         const Input *input)
{
    const char *const type = format(printer->arena, "%s%s", qualifier, buffer->type->c_name);
    add_line(printer, "%s *const %s = (%s *)args.%s.data + %s;", type, name_of(printer, buffer),
             type, field_name(printer->names, input),
             in_scalars(printer->arena, buffer->channels, "run.position"));
}

static void print_fetch(Printer *printer, const Task *task)
{
    const Input *const input = task->fetch->input;
    const char *const view = view_of(printer, input);
    if (input->kind == INPUT_VIEW) {
        print_filling(printer, task, task->variation, "c2d_fetch(",
                      (const char *[6]){"&run", variations[task->variation], view,
                                        print_access(printer, task, NULL)});
        return;
    }
    if (input->array && is_jagged(domain_of(input->array))) {
        print_jagged(printer, "const ", task->buffer, input);
        return;
    }
    print_filling(printer, task, task->variation, "c2d_fetch_own(",
                  (const char *[6]){"&run", view, bytes_of(printer->arena, task->buffer),
                                    print_axes(printer->arena, task->fetch->follows)});
}

static void print_call(Printer *printer, const char *head, const char *const *arguments)
{
    add_line(printer, "%s", print_list(printer->arena, head, arguments, ");"));
}

static void print_trip(Printer *printer, const Task *task)
{
    Arena *const arena = printer->arena;
    const Statement *const loop = task->statement;
    const char *const name = name_of(printer, task->buffer);
    const char *const trips = name_of(printer, task->source);
    const char *const trip = name_for(printer->names, name, "_trip");
    const char *const counter = name_of(printer, loop->variable);
    add_line(printer, "const int %s = (int)(c2d_distance(%s, %s) %% %d);", trip,
             print_expression(printer, loop->value), counter, task->trips);
    add_line(printer, "if (%s == 0) {", trip);
    printer->indent += INDENT;
    const char *const access =
        print_access(printer, task,
                     format(arena, "1 + (int)c2d_min_u64(c2d_distance(%s, %s), %d)", counter,
                            print_expression(printer, loop->last), task->trips - 1));
    print_call(printer, "c2d_fetch_trips(",
               (const char *[]){"&run", view_of(printer, task->fetch->input), access, trips, NULL});
    printer->indent -= INDENT;
    add_line(printer, "}");
    add_line(printer, "const %s *const %s = %s + %s * %s;", task->buffer->type->c_name, name, trips,
             trip, in_scalars(arena, task->buffer->channels, "elements"));
}

/* ---- The other tasks ---- */

static void print_pass(Printer *printer, const Task *pass)
{
    FOR_EACH (Statement, statement, pass->block) {
        const Variable *const variable = statement->variable;
        if (pass->variation != BY_ELEMENT ||
            (statement->kind == STATEMENT_LET && has_room(printer->plan, variable)))
            declare(printer, variable, name_of(printer, variable), pass->variation);
    }
    add_line(printer, "C2D_INDEPENDENT");
    add_line(printer, "for (int64_t nth = 0; nth < %s; nth++) {", counts[pass->variation]);
    printer->indent += INDENT;
    const Stmt *quoted = NULL;
    FOR_EACH (Statement, statement, pass->block) {
        quote_source(printer, statement, &quoted);
        print_statement(printer, statement);
    }
    printer->indent -= INDENT;
    add_line(printer, "}");
}

static void print_output(Printer *printer, const Task *task)
{
    const Input target = {.array = task->array};
    const char *const name = name_of(printer, task->buffer);
    const char *const view = view_of(printer, &target);
    const char *const bytes = bytes_of(printer->arena, task->buffer);
    if (task->kind == TASK_ADD) {
        print_call(printer, "c2d_add_lines(",
                   (const char *[]){"&run", view, name_of(printer, task->source), name, NULL});
    } else if (is_jagged(domain_of(task->array))) {
        if (task->kind == TASK_OPEN)
            print_jagged(printer, "", task->buffer, &target);
    } else if (task->kind == TASK_OPEN) {
        print_filling(printer, task, BY_ELEMENT, "c2d_open_target(",
                      (const char *[5]){"&run", view, bytes});
    } else {
        print_call(printer, "c2d_close_target(", (const char *[]){"&run", view, bytes, name, NULL});
    }
}

static void print_derived(Printer *printer, const Task *task)
{
    const char *const name = name_of(printer, task->buffer);
    const char *const source = name_of(printer, task->source);
    if (task->kind == TASK_SPREAD) {
        print_filling(printer, task, BY_ELEMENT, "c2d_spread(",
                      (const char *[6]){"&run", variations[task->variation], source,
                                        bytes_of(printer->arena, task->buffer)});
        return;
    }
    if (task->kind == TASK_WIDEN)
        declare(printer, task->buffer, name, BY_ELEMENT);
    print_call(printer, task->kind == TASK_WIDEN ? "c2d_widen_halves(" : "c2d_narrow_to_halves(",
               (const char *[]){source, "elements", name, NULL});
}

static void print_tasks(Printer *printer, Tasks tasks)
{
    FOR_EACH (Task, task, tasks) {
        switch (task->kind) {
        case TASK_STATEMENT:
            print_statement(printer, task->statement);
            break;
        case TASK_ROOM:
            declare(printer, task->buffer, name_of(printer, task->buffer), BY_ELEMENT);
            break;
        case TASK_PASS:
            print_pass(printer, task);
            break;
        case TASK_FETCH:
        case TASK_MOVE:
            print_fetch(printer, task);
            break;
        case TASK_TRIP:
            print_trip(printer, task);
            break;
        case TASK_SPREAD:
        case TASK_WIDEN:
        case TASK_NARROW:
            print_derived(printer, task);
            break;
        case TASK_TERMS:
            add_line(printer, "%s *const %s = run.values[%d];", task->buffer->type->c_name,
                     name_of(printer, task->buffer), task->reduction);
            break;
        case TASK_OPEN:
        case TASK_CLOSE:
        case TASK_ADD:
            print_output(printer, task);
            break;
        case TASK_LOOP:
            print_loop_head(printer, task->statement, NULL);
            printer->indent += INDENT;
            print_tasks(printer, task->tasks);
            printer->indent -= INDENT;
            add_line(printer, "}");
            break;
        }
    }
}

static const char *trips_symbol(OpBuilder *builder, const StagePlan *plan, int stage_index)
{
    return stage_symbol(builder, plan, "trips", stage_index);
}

void set_buffered_loop(OpBuilder *builder, Data *record, const StagePlan *plan, int stage_index)
{
    const Buffering *const buffering = plan->loops->buffering;
    Printer printer = printer_for(builder, plan);
    printer.spell = spelling_of;
    const Value *const trips = buffering->trips;
    set_string(record, "trips", trips ? print_expression(&printer, trips) : "");
    set_string(record, "trips_symbol", trips_symbol(builder, plan, stage_index));

    Text text = {.arena = builder->arena};
    printer.statements = &text;
    printer.jam = &(Jam){.axes = {"i[nth]", "(run.j + nth)"}};
    FOR_EACH_AXIS (d) {
        if (!buffering->lists[d])
            continue;
        add_line(&printer, "int64_t %s[%d];", axis_name(d), buffering->room[BY_LINE]);
        add_line(&printer, "c2d_list_lines(&run, (c2d_index){.by_%s = 1}, %s);", axis_name(d),
                 axis_name(d));
    }
    print_tasks(&printer, buffering->tasks);
    set_string(record, "buffered", arena_copy(builder->arena, text.bytes, text.length - 1));
}

const char *buffering_trait(OpBuilder *builder, const StagePlan *plan, int stage_index)
{
    const Buffering *const buffering = plan->loops->buffering;
    Text fields = {.arena = builder->arena};
    add_field(&fields, "elements", format(builder->arena, "%d", buffering->room[BY_ELEMENT]));
    add_field(&fields, "cols", format(builder->arena, "%d", buffering->room[BY_COLUMN]));
    add_field(&fields, "spans_planes", buffering->spans_planes ? "true" : NULL);
    add_field(&fields, "wants_rows", buffering->wants[ROWS] ? "true" : NULL);
    add_field(&fields, "wants_planes", buffering->wants[PLANES] ? "true" : NULL);
    add_field(&fields, "wants_turning", buffering->wants_turning ? "true" : NULL);
    add_field(&fields, "picks_rows", buffering->picks_rows ? "true" : NULL);
    add_field(&fields, "trips", buffering->trips ? trips_symbol(builder, plan, stage_index) : NULL);
    return format(builder->arena, ".buffering = %s", braced(&fields));
}
