#include "emit/expressions.h"

#include "emit/constants.h"
#include "emit/links.h"
#include "emit/walks.h"
#include "loops/instructions.h"
#include "loops/loops.h"
#include "schedule/halos.h"
#include "schedule/regions.h"

enum { LONGEST_EXPRESSION = 240 }; /* characters: about three lines */

typedef struct Code {
    const char *text;
    Precedence precedence;
} Code;

static Code primary(const char *text)
{
    return (Code){text, *text == '-' || *text == '(' ? PRECEDENCE_UNARY : PRECEDENCE_PRIMARY};
}

void add_line(Printer *printer, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    for (const char *line = format_list(printer->arena, pattern, arguments); line;) {
        const size_t length = strcspn(line, "\n");
        text_add_spaces(printer->statements, printer->indent);
        text_add_bytes(printer->statements, line, length);
        text_add_char(printer->statements, '\n');
        line = line[length] ? line + length + 1 : NULL;
    }
    va_end(arguments);
}

const char *print_list(Arena *arena, const char *head, const char *const *arguments,
                       const char *tail)
{
    Text text = {.arena = arena};
    text_printf(&text, "%s" GROUP, head);
    for (int k = 0; arguments[k]; k++)
        text_printf(&text, "%s%s", k ? "," GAP : "", arguments[k]);
    text_printf(&text, END_GROUP "%s", tail);
    return text_string(&text);
}

const char *in_scalars(Arena *arena, int channels, const char *elements)
{
    return channels > 1 ? format(arena, "%d * %s", channels, elements) : elements;
}

const char *print_lambda(Arena *arena, const char *captures, const char *parameters,
                         const char *result)
{
    return format(arena, GROUP "[%s](%s) { return %s; }" END_GROUP, captures, parameters, result);
}

/* An operator's text is made a group only when it is used, so that a chain of them is one. */
static const char *grouped(Printer *printer, Code code)
{
    return code.precedence < PRECEDENCE_UNARY
               ? format(printer->arena, GROUP "%s" END_GROUP, code.text)
               : code.text;
}

static const char *wrapped(Printer *printer, Code code, Precedence least)
{
    return code.precedence < least ? format(printer->arena, "(%s)", grouped(printer, code))
                                   : grouped(printer, code);
}

static Code print_value(Printer *printer, const Value *value);

static Code print_part(Printer *printer, const Value *value)
{
    const Code code = print_value(printer, value);
    if (!printer->statements || (strlen(code.text) <= LONGEST_EXPRESSION &&
                                 !(printer->arms && is_loaded_early(printer->plan, value))))
        return code;
    const char *const name =
        fresh_name(printer->names,
                   printer->subject ? format(printer->arena, "%s_part", printer->subject) : "part");
    add_line(printer, "const %s %s = %s;", value->type->c_name, name, grouped(printer, code));
    return primary(name);
}

static Code print_converted(Printer *printer, const Value *value)
{
    if (is_integer_constant(value))
        return primary(print_integer(printer->arena, value->type, value->range.low, true));
    return print_part(printer, value);
}

static const char *print_argument(Printer *printer, const Value *value)
{
    return grouped(printer, print_converted(printer, value));
}

static Code call_with(Printer *printer, const char *function, const char *const *arguments)
{
    return primary(
        print_list(printer->arena, format(printer->arena, "%s(", function), arguments, ")"));
}

static Code call(Printer *printer, const char *function, const Value *const *arguments, int count)
{
    const char *texts[MOST_OPERANDS + 1] = {0};
    for (int k = 0; k < count; k++)
        texts[k] = print_argument(printer, arguments[k]);
    return call_with(printer, function, texts);
}

static const char *helper(Printer *printer, const char *name, const Type *type)
{
    return format(printer->arena, "c2d_%s_%s", name, type->suffix);
}

static Code cast(Printer *printer, const char *c_type, const Value *value)
{
    return (Code){format(printer->arena, "(%s)%s", c_type,
                         wrapped(printer, print_part(printer, value), PRECEDENCE_UNARY)),
                  PRECEDENCE_UNARY};
}

/* By way of a float32 that is exact or rounded to odd, so that there is only one rounding. */
static Code print_to_narrow_real(Printer *printer, const Value *source, const Type *type)
{
    const Type *const from = source->type;
    const char *const rounder = from->bytes < 4 || from == &types[TYPE_FLOAT32] ? NULL
                                : is_real(from)               ? "c2d_f64_to_odd_f32"
                                : from->class == CLASS_SIGNED ? "c2d_i64_to_odd_f32"
                                                              : "c2d_u64_to_odd_f32";
    const Code single = rounder         ? call(printer, rounder, &source, 1)
                        : is_real(from) ? print_part(printer, source)
                                        : cast(printer, "float", source);
    return call_with(printer, format(printer->arena, "c2d_f32_to_%s", type->suffix),
                     (const char *[]){grouped(printer, single), NULL});
}

static Code print_conversion(Printer *printer, const Value *value)
{
    const Value *const source = value->operands[0];
    const Type *const from = source->type;
    const Type *const to = value->type;
    if (to->class == CLASS_BOOL)
        return (Code){format(printer->arena, "%s != 0",
                             wrapped(printer, print_part(printer, source), PRECEDENCE_PRODUCT)),
                      PRECEDENCE_EQUALITY};
    if (is_narrow_real(to))
        return print_to_narrow_real(printer, source, to);
    if (is_real(from) && !(from == &types[TYPE_FLOAT32] && to == &types[TYPE_FLOAT64]))
        return call(printer,
                    format(printer->arena, "c2d_%s%s_to_%s",
                           value->kind == VALUE_SATURATE ? "sat_" : "", from->suffix, to->suffix),
                    &source, 1);
    if (from->class != CLASS_BOOL && to == promoted(from))
        return print_value(printer, source); /* C promotes it too */
    if (to->bytes < 4 && (source->range.low < lowest_of(to) || source->range.high > highest_of(to)))
        return call_with(
            printer, "C2D_LOW_BITS",
            (const char *[]){to->c_name, grouped(printer, print_value(printer, source)), NULL});
    return cast(printer, to->c_name, source);
}

/* The runtime's function for an operator, or NULL where plain C means the same. */
static const char *operator_helper(Printer *printer, const Value *value)
{
    const Operator *const op = value->op;
    const Type *const type = value->operands[0]->type;
    if (hides_product(printer->plan, value))
        return helper(printer, "mul_bytes", type);
    if (op->class == LOGICAL && value->operands[1] && printer->plan->stencil)
        return op->id == OP_AND ? "c2d_both" : "c2d_either";
    if (!is_real(type))
        return value->is_plain || !op->helper ? NULL : helper(printer, op->helper, type);
    if (op->id == OP_DIV && printer->is_fast && type->bytes == 4)
        return "c2d_fast_div";
    if (op->id == OP_DIV && value->operands[1]->kind == VALUE_CONSTANT &&
        value->operands[1]->real == 0)
        return helper(printer, op->helper, type); /* nvcc would warn of the plain form */
    return !value->is_plain && (op->id == OP_DIV || (op->id == OP_MUL && !printer->is_fast))
               ? helper(printer, op->helper, type)
               : NULL;
}

/* C's precedence, and also the parentheses that -Wparentheses asks for. */
static const char *operand_text(Printer *printer, const Operator *op, Code code, bool is_right)
{
    const bool chains = !is_right && code.precedence == op->precedence && op->class != ORDERING &&
                        op->class != EQUALITY;
    const bool is_negation = code.text[strspn(code.text, GROUP)] == '!' && op->class != LOGICAL;
    const Precedence least = op->class == SHIFT || op->class == BITWISE ? PRECEDENCE_UNARY
                             : op->class == LOGICAL                     ? PRECEDENCE_EQUALITY
                             : op->class == ARITHMETIC                  ? op->precedence + 1
                                                                        : PRECEDENCE_SHIFT;
    return chains ? code.text : wrapped(printer, code, is_negation ? PRECEDENCE_PRIMARY : least);
}

static Code print_operator(Printer *printer, const Value *value)
{
    const Operator *const op = value->op;
    const Value *const left = value->operands[0];
    const Value *const right = value->operands[1];
    const char *const function = operator_helper(printer, value);
    if (function && op->class == SHIFT && right->kind == VALUE_CONSTANT &&
        (right->range.low < 0 || right->range.low > 64))
        return call_with(printer, function,
                         (const char *[]){print_argument(printer, left), "64", NULL});
    /* A count that the CPU has buffered no longer shows that it is within the width. */
    if (function && op->class == SHIFT && right->kind != VALUE_CONSTANT &&
        right->type->class == CLASS_SIGNED)
        return call(
            printer, function,
            (const Value *[]){left, make_conversion(printer->arena, right, &types[TYPE_UINT64])},
            2);
    if (function)
        return call(printer, function, value->operands, right ? 2 : 1);
    if (!right) {
        const Code operand = print_part(printer, left);
        const char *const text =
            wrapped(printer, operand, *operand.text == '-' ? PRECEDENCE_PRIMARY : PRECEDENCE_UNARY);
        return (Code){format(printer->arena, "%s%s", op->symbol, text), PRECEDENCE_UNARY};
    }
    const Code a = op->class == SHIFT ? print_part(printer, left) : print_converted(printer, left);
    const Code b = print_converted(printer, right);
    return (Code){format(printer->arena, "%s %s" GAP "%s", operand_text(printer, op, a, false),
                         op->symbol, operand_text(printer, op, b, true)),
                  op->precedence};
}

static Code print_select(Printer *printer, const Value *value)
{
    const Code condition = print_part(printer, value->operands[0]);
    printer->arms++;
    const Code chosen = print_part(printer, value->operands[1]);
    const Code otherwise = print_converted(printer, value->operands[2]);
    printer->arms--;
    const bool is_bitwise =
        condition.precedence >= PRECEDENCE_BIT_OR && condition.precedence <= PRECEDENCE_BIT_AND;
    return (Code){format(printer->arena, "%s" GAP "? %s" GAP ": %s",
                         wrapped(printer, condition, is_bitwise ? PRECEDENCE_UNARY : PRECEDENCE_OR),
                         wrapped(printer, chosen, PRECEDENCE_OR),
                         otherwise.precedence == PRECEDENCE_CONDITION
                             ? otherwise.text
                             : grouped(printer, otherwise)),
                  PRECEDENCE_CONDITION};
}

static Code print_call(Printer *printer, const Value *value)
{
    const Function *const function = value->function;
    const Type *const type = type_of_call(printer->plan, value);
    const Input *const draw =
        function->traits & DRAWS ? input_for(printer->arena, printer->plan, value) : NULL;
    if (draw)
        return primary(printer->spell(printer->names, printer->plan, draw));
    const char *name = NULL;
    if (function->signature >= INTEGER_BITS)
        name = format(printer->arena, "c2d_%s", function->name);
    else if (printer->is_fast && function->traits & (HAS_FAST | FUSES) && type->bytes == 4)
        name = format(printer->arena, "c2d_fast_%s", function->name);
    else if (function->traits & IN_RUNTIME)
        name = helper(printer, function->name, type);
    else
        name = format(printer->arena, "%s%s", function->name, type->bytes == 4 ? "f" : "");
    return call(printer, name, value->operands, function->arity);
}

static const char *spelling_of(Printer *printer, const Value *value)
{
    return printer->spell(printer->names, printer->plan,
                          input_for(printer->arena, printer->plan, value));
}

static const Value *shift_of(Printer *printer, const Input *input, const Value *read, Dimension d)
{
    if (input->kind == INPUT_TILE)
        return shift_in_tile(printer->arena, read, d);
    if (input->kind == INPUT_HISTORY)
        return spell_sum(printer->arena, read->access->indices[d].offset);
    Placement placement;
    place_read(printer->arena, printer->plan, read, &placement);
    return spell_sum(printer->arena, placement.shift[d]);
}

const char *print_plane_of(Printer *printer, const Array *array, const char *view,
                           const Value *plane, Border border)
{
    if (!plane)
        return view;
    const bool exists = is_within_fixed_size(plane, array->planes);
    return print_list(printer->arena,
                      format(printer->arena, "c2d_%splane_%s(",
                             has_jagged_planes(domain_of(array)) ? "jagged_" : "",
                             exists ? "of" : "at"),
                      (const char *[]){view, print_argument(printer, plane),
                                       exists ? NULL : border_constant(border), NULL},
                      ")");
}

static const char *print_tested_read(Printer *printer, const Value *read, const char *view)
{
    Arena *const arena = printer->arena;
    const Array *const array = read->access->array;
    const char *arguments[AXES + 4] = {
        format(arena, "/*outside=*/%s", print_border_number(arena, array)), view};
    for (int k = 0; k < AXES; k++) {
        const Value *const index = read->operands[inwards[k]];
        const char *const text = index ? print_argument(printer, index) : "0";
        arguments[2 + k] =
            read->access->tested >> inwards[k] & 1 ? format(arena, "c2d_tested{%s}", text) : text;
    }
    arguments[2 + AXES] = format(arena, "/*channel=*/%d", read->channel);
    return print_list(
        arena,
        format(arena, "c2d_read_or<%s, %d>(", stored_type(array->type)->c_name, array->channels),
        arguments, ")");
}

static Code print_read(Printer *printer, const Value *read)
{
    Arena *const arena = printer->arena;
    if (read->access->is_near)
        return primary(print_near_read(printer, read));
    const char *const in_nest = print_read_in_nest(printer, read);
    if (in_nest)
        return primary(in_nest);
    const Array *const array = read->access->array;
    const Input *const input = input_for(arena, printer->plan, read);
    const char *const name = read->access->is_kept
                                 ? name_for(printer->names, array->name, "_last")
                                 : printer->spell(printer->names, printer->plan, input);
    const char *const channel = array->channels > 1 ? format(arena, "%d", read->channel) : NULL;
    if (input->kind == INPUT_VIEW && read->access->tested)
        return primary(print_tested_read(printer, read, name));
    if (input->kind == INPUT_VIEW) {
        const char *const row = print_argument(printer, read->operands[ROWS]);
        const char *const col = print_argument(printer, read->operands[COLS]);
        const Value *const plane = read->access->crosses_planes ? read->operands[PLANES] : NULL;
        const char *const view =
            read->access->has_its_plane
                ? format(arena, "c2d_plane_of(%s, %s)", name,
                         print_argument(printer, read->operands[PLANES]))
                : print_plane_of(printer, array, name, plane, array->edges[PLANES].border);
        static const AccessorKind accessors[] = {[ADDRESS_ANYWHERE] = READ_ANYWHERE,
                                                 [ADDRESS_BY_INT32] = READ_BY_INT32,
                                                 [ADDRESS_INSIDE] = READ_INSIDE};
        const AccessorKind kind = accessors[addressing_of(printer->plan, read)];
        const char *accessor = need_accessor(printer->accessors, array, kind);
        const Wide shifts[RANK] = {shift_into_int32(read->operands[ROWS]),
                                   shift_into_int32(read->operands[COLS])};
        if (kind == READ_BY_INT32 && (shifts[ROWS] || shifts[COLS]))
            accessor = format(arena, "%s<%d, %d>", accessor, (int)shifts[ROWS], (int)shifts[COLS]);
        return call_with(printer, accessor, (const char *[]){view, row, col, channel, NULL});
    }
    if (!takes_offsets(input))
        return primary(channel ? format(arena, "%s[%s]", name, channel) : name);
    const char *const down = print_argument(printer, shift_of(printer, input, read, ROWS));
    const char *const right = print_argument(printer, shift_of(printer, input, read, COLS));
    return call_with(printer, name, (const char *[]){down, right, channel, NULL});
}

static Code print_entry(Printer *printer, const Value *entry)
{
    if (!entry->table->param)
        return call(printer, need_table(printer->accessors, entry->table, entry->type),
                    entry->operands, 1);
    const char *const name = spelling_of(printer, entry);
    return primary(
        format(printer->arena, "%s[%s]", name, print_argument(printer, entry->operands[0])));
}

/* By way of the unsigned type, which is what a narrow real is held in. */
static Code print_bitcast(Printer *printer, const Value *value)
{
    const Type *const from = value->operands[0]->type;
    const Type *const to = value->type;
    const Code bits = is_real(from) && !is_narrow_real(from)
                          ? call(printer, helper(printer, "bits", from), value->operands, 1)
                      : from->class == CLASS_SIGNED
                          ? cast(printer, unsigned_of_size(from->bytes)->c_name, value->operands[0])
                          : print_part(printer, value->operands[0]);
    if (is_real(to) && !is_narrow_real(to))
        return call_with(printer, helper(printer, "from_bits", to),
                         (const char *[]){grouped(printer, bits), NULL});
    return (Code){
        format(printer->arena, "(%s)%s", to->c_name, wrapped(printer, bits, PRECEDENCE_UNARY)),
        PRECEDENCE_UNARY};
}

static const char *print_axis(Printer *printer, Dimension dimension)
{
    if (dimension == PLANES)
        return spelling_of(printer, make_axis(printer->arena, PLANES));
    return printer->jam ? printer->jam->axes[dimension] : axis_name(dimension);
}

const char *print_variable(Printer *printer, const Variable *variable)
{
    const char *const name = variable_name(printer->names, printer->plan, variable);
    const bool is_array = printer->jam && has_room(printer->plan, variable);
    return is_array ? format(printer->arena, "%s[nth]", name) : name;
}

const char *print_in_buffer(Printer *printer, const Variable *buffer, int channel)
{
    const char *const name = variable_name(printer->names, printer->plan, buffer);
    return buffer->channels > 1
               ? format(printer->arena, "%s[%d * nth + %d]", name, buffer->channels, channel)
               : format(printer->arena, "%s[nth]", name);
}

static Code print_from_buffer(Printer *printer, const Value *use)
{
    Arena *const arena = printer->arena;
    if (printer->plan->device == ON_CPU)
        return primary(print_in_buffer(printer, use->variable, use->channel));
    return primary(
        format(arena, "%s%s[nth]%s", variable_name(printer->names, printer->plan, use->variable),
               use->operands[0] ? format(arena, "[%d]", (int)use->operands[0]->range.low) : "",
               use->variable->channels > 1 ? format(arena, "[%d]", use->channel) : ""));
}

static Code print_use(Printer *printer, const Variable *variable)
{
    const char *const name = print_variable(printer, variable);
    const Jam *const jam = printer->jam;
    if (!jam || !jam->trips_ahead || variable != jam->counter)
        return primary(name);
    return (Code){format(printer->arena, "%s + %s", name, jam->trips_ahead),
                  operators[OP_ADD].precedence};
}

static Code print_size(Printer *printer, const Value *size)
{
    const char *const name = spelling_of(printer, size);
    if (!is_lengths(size_in(size->array, size->dimension)))
        return primary(name);
    if (size->channel == SIZES_BEFORE)
        return call_with(printer, "c2d_lengths_before",
                         (const char *[]){name, print_argument(printer, size->operands[0]), NULL});
    if (size->operands[0] && size->dimension == COLS)
        return call_with(printer, "c2d_length_at",
                         (const char *[]){name, print_argument(printer, size->operands[0]),
                                          border_constant(size->array->edges[ROWS].border), NULL});
    if (size->operands[0])
        return primary(format(printer->arena, "%s.rows",
                              print_plane_of(printer, size->array, name, size->operands[0],
                                             size->array->edges[PLANES].border)));
    const Dimension owner = owner_of(size->dimension);
    return call_with(
        printer, "c2d_length",
        (const char *[]){name, size->varies_along[owner] ? print_axis(printer, owner) : "0", NULL});
}

static Code print_value(Printer *printer, const Value *value)
{
    switch (value->kind) {
    case VALUE_CONSTANT:
        if (is_narrow_real(value->type)) /* only as a state's first value */
            return primary("0");
        return primary(is_real(value->type)
                           ? print_real(printer->arena, value->type, value->real)
                           : print_integer(printer->arena, value->type, value->range.low, false));
    case VALUE_AXIS:
        return primary(print_axis(printer, value->dimension));
    case VALUE_SIZE:
        return print_size(printer, value);
    case VALUE_READ:
        return print_read(printer, value);
    case VALUE_VARIABLE:
        return value->variable->role == ROLE_BUFFER ? print_from_buffer(printer, value)
                                                    : print_use(printer, value->variable);
    case VALUE_CONVERT:
    case VALUE_SATURATE:
        return print_conversion(printer, value);
    case VALUE_ENTRY:
        return print_entry(printer, value);
    case VALUE_BITCAST:
        return print_bitcast(printer, value);
    case VALUE_OPERATOR:
        return print_operator(printer, value);
    case VALUE_SELECT:
        return print_select(printer, value);
    case VALUE_CALL:
        return print_call(printer, value);
    default: /* a param or a result, since loops have become statements */
        return primary(spelling_of(printer, value));
    }
}

const char *print_expression(Printer *printer, const Value *value)
{
    return grouped(printer, value->kind == VALUE_CONSTANT ? print_converted(printer, value)
                                                          : print_value(printer, value));
}

const char *print_operand(Printer *printer, const Value *value)
{
    return wrapped(printer, print_converted(printer, value), PRECEDENCE_UNARY);
}

const char *print_bound(Printer *printer, const Value *value)
{
    return wrapped(printer, print_converted(printer, value), PRECEDENCE_SHIFT);
}

const char *print_condition(Printer *printer, const Value *value, bool is_negated)
{
    Printer in_line = *printer;
    in_line.statements = NULL;
    const Code code = print_value(&in_line, value);
    return is_negated ? format(printer->arena, "!%s", wrapped(printer, code, PRECEDENCE_PRIMARY))
                      : grouped(printer, code);
}
