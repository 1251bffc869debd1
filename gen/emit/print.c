/* Every value is pure and defined, so loops and over-long parts can be moved out of an expression
 * into statements before it, even out of the arm of a condition. */
#include "emit/print.h"

#include "emit/constants.h"

enum { LONGEST_EXPRESSION = 170 }; /* characters: about two lines */

typedef struct Printer {
    Arena *arena;
    Namer *file, *names;
    const Stage *stage;
    bool is_fast;
    Text out;
    size_t indent;
} Printer;

typedef struct Code {
    const char *text;
    Precedence precedence;
} Code;

static Code primary(const char *text)
{
    return (Code){text, *text == '-' || *text == '(' ? PRECEDENCE_UNARY : PRECEDENCE_PRIMARY};
}

static void add_line(Printer *printer, const char *line)
{
    text_add_spaces(&printer->out, printer->indent);
    text_add(&printer->out, line);
    text_add_char(&printer->out, '\n');
}

static void add_constant(Printer *printer, const Type *type, const char *name, const char *value)
{
    add_line(printer, format(printer->arena, "const %s %s = %s;", type->c_name, name, value));
}

static Code print_value(Printer *printer, const Value *value);

static Code print_part(Printer *printer, const Value *value)
{
    const Code code = print_value(printer, value);
    if (strlen(code.text) <= LONGEST_EXPRESSION)
        return code;
    const char *const name = fresh_name(printer->names, "part");
    add_constant(printer, value->type, name, code.text);
    return primary(name);
}

static const char *wrapped(Printer *printer, Code code, Precedence least)
{
    return code.precedence < least ? format(printer->arena, "(%s)", code.text) : code.text;
}

/* For a place where C converts the value to its own type anyway. */
static Code print_converted(Printer *printer, const Value *value)
{
    if (value->kind == VALUE_CONSTANT && !is_real(value->type))
        return primary(print_integer(printer->arena, value->type, value->range.low, true));
    return print_part(printer, value);
}

static Code call(Printer *printer, const char *function, const Value *const *arguments, int count)
{
    Text text = {.arena = printer->arena};
    text_printf(&text, "%s(", function);
    for (int k = 0; k < count; k++)
        text_printf(&text, "%s%s", k ? ", " : "", print_converted(printer, arguments[k]).text);
    text_add(&text, ")");
    return primary(text_string(&text));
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
static Code print_to_half(Printer *printer, const Value *source, const Type *type)
{
    const Type *const from = source->type;
    const char *const rounder = from->bytes < 4 || from == &types[TYPE_FLOAT32] ? NULL
                                : is_real(from)               ? "c2d_f64_to_odd_f32"
                                : from->class == CLASS_SIGNED ? "c2d_i64_to_odd_f32"
                                                              : "c2d_u64_to_odd_f32";
    const Code single = rounder         ? call(printer, rounder, &source, 1)
                        : is_real(from) ? print_part(printer, source)
                                        : cast(printer, "float", source);
    return primary(format(printer->arena, "c2d_f32_to_%s(%s)", type->suffix, single.text));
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
    if (is_half(to))
        return print_to_half(printer, source, to);
    if (is_real(from) && !(from == &types[TYPE_FLOAT32] && to == &types[TYPE_FLOAT64]))
        return call(printer,
                    format(printer->arena, "c2d_%s%s_to_%s",
                           value->kind == VALUE_SATURATE ? "sat_" : "", from->suffix, to->suffix),
                    &source, 1);
    if (from->class != CLASS_BOOL && to == promoted(from))
        return print_value(printer, source); /* C promotes it too */
    if (to->bytes < 4 && (source->range.low < lowest_of(to) || source->range.high > highest_of(to)))
        return primary(format(printer->arena, "C2D_LOW_BITS(%s, %s)", to->c_name,
                              print_value(printer, source).text));
    return cast(printer, to->c_name, source);
}

/* The runtime's function for an operator, or NULL where plain C means the same. */
static const char *operator_helper(Printer *printer, const Value *value)
{
    const Operator *const op = value->op;
    const Type *const type = value->operands[0]->type;
    if (!is_real(type))
        return value->is_plain || !op->helper ? NULL : helper(printer, op->helper, type);
    if (op->id == OP_DIV && printer->is_fast && type->bytes == 4)
        return "c2d_fast_div";
    return op->id == OP_DIV || (op->id == OP_MUL && !printer->is_fast)
               ? helper(printer, op->helper, type)
               : NULL;
}

/* C's precedence, and also the parentheses that -Wparentheses asks for. */
static const char *operand_text(Printer *printer, const Operator *op, Code code, bool is_right)
{
    const bool chains = !is_right && code.precedence == op->precedence && op->class != ORDERING &&
                        op->class != EQUALITY;
    const bool is_negation = *code.text == '!' && op->class != LOGICAL;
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
        return primary(
            format(printer->arena, "%s(%s, 64)", function, print_converted(printer, left).text));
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
    return (Code){format(printer->arena, "%s %s %s", operand_text(printer, op, a, false),
                         op->symbol, operand_text(printer, op, b, true)),
                  op->precedence};
}

static Code print_select(Printer *printer, const Value *value)
{
    const Code condition = print_part(printer, value->operands[0]);
    const Code chosen = print_part(printer, value->operands[1]);
    const Code otherwise = print_converted(printer, value->operands[2]);
    const bool is_bitwise =
        condition.precedence >= PRECEDENCE_BIT_OR && condition.precedence <= PRECEDENCE_BIT_AND;
    return (Code){format(printer->arena, "%s ? %s : %s",
                         wrapped(printer, condition, is_bitwise ? PRECEDENCE_UNARY : PRECEDENCE_OR),
                         wrapped(printer, chosen, PRECEDENCE_OR), otherwise.text),
                  PRECEDENCE_CONDITION};
}

static Code print_call(Printer *printer, const Value *value)
{
    const Function *const function = value->function;
    const Type *const type = value->operands[0]->type;
    const char *name = NULL;
    if (function->signature == INTEGER_BITS)
        name = format(printer->arena, "c2d_%s", function->name);
    else if (printer->is_fast && function->traits & HAS_FAST && type->bytes == 4)
        name = format(printer->arena, "c2d_fast_%s", function->name);
    else if (function->traits & IN_RUNTIME)
        name = helper(printer, function->name, type);
    else
        name = format(printer->arena, "%s%s", function->name, type->bytes == 4 ? "f" : "");
    return call(printer, name, value->operands, function->arity);
}

static Code print_window(Printer *printer, const Value *window)
{
    Arena *const arena = printer->arena;
    const Loop *const loop = window->loop;
    const char *const first = print_converted(printer, window->operands[0]).text;
    const char *const last = print_converted(printer, window->operands[1]).text;
    const char *const total =
        fresh_name(printer->names, format(arena, "%s_over_%s", fold_names[loop->fold], loop->name));
    const char *const counter = name_for(printer->names, loop->name, "");
    add_line(printer, format(arena, "%s %s = %s;", window->type->c_name, total,
                             print_converted(printer, loop->start).text));
    if (loop->is_unrolled) {
        add_line(printer, "C2D_UNROLL");
        add_line(printer, format(arena, "for (int64_t %s = %s; %s <= %s; %s++) {", counter, first,
                                 counter, last, counter));
    } else {
        add_line(printer, format(arena, "C2D_FOR_RANGE(%s, %s, %s) {", counter, first, last));
    }
    printer->indent += 4;
    const char *const body = print_converted(printer, window->operands[2]).text;
    if (loop->fold == FOLD_SUM && window->is_plain)
        add_line(printer, format(arena, "%s += %s;", total, body));
    else
        add_line(printer,
                 format(arena, "%s = %s(%s, %s);", total,
                        helper(printer, loop->fold == FOLD_SUM ? "add" : fold_names[loop->fold],
                               window->type),
                        total, body));
    printer->indent -= 4;
    add_line(printer, "}");
    return primary(total);
}

/* A patch's index without its i or j. The text is empty for 0. */
static Code print_offset(Printer *printer, const Value *index)
{
    if (index->kind == VALUE_INDEX)
        return primary("");
    const int moving =
        depends_on_index(index->operands[0], ROWS) || depends_on_index(index->operands[0], COLS)
            ? 0
            : 1;
    const Code rest = print_offset(printer, index->operands[moving]);
    const Code step = print_converted(printer, index->operands[!moving]);
    if (*rest.text)
        return (Code){format(printer->arena, "%s %s %s", rest.text, index->op->symbol,
                             wrapped(printer, step, PRECEDENCE_PRODUCT)),
                      PRECEDENCE_SUM};
    return index->op->id == OP_ADD
               ? (Code){wrapped(printer, step, PRECEDENCE_SUM), step.precedence}
               : (Code){format(printer->arena, "-%s", wrapped(printer, step, PRECEDENCE_PRIMARY)),
                        PRECEDENCE_UNARY};
}

/* A column counted in scalars. */
static const char *scalar_column(Printer *printer, Code col, const Value *read)
{
    if (!*col.text)
        return format(printer->arena, "%d", read->channel);
    if (read->array->channels == 1)
        return col.text;
    return format(printer->arena, "%d * %s + %d", read->array->channels,
                  wrapped(printer, col, PRECEDENCE_UNARY), read->channel);
}

static Code print_read(Printer *printer, const Value *read)
{
    Arena *const arena = printer->arena;
    const Array *const array = read->array;
    const Access access = access_of(printer->stage, read);
    const char *const name = input_name(printer->names, &(Input){.access = access, .array = array});
    const char *const c_type = read->type->c_name;
    if (access == ACCESS_PATCH) {
        const char *const down = print_offset(printer, read->operands[ROWS]).text;
        const char *const right =
            scalar_column(printer, print_offset(printer, read->operands[COLS]), read);
        return primary(
            format(arena, "C2D_NEAR(%s, %s, %s, %s)", c_type, name, *down ? down : "0", right));
    }
    if (access != ACCESS_VIEW)
        return primary(array->channels > 1 ? format(arena, "%s[%d]", name, read->channel) : name);
    const Code row = print_converted(printer, read->operands[ROWS]);
    const Code col = print_converted(printer, read->operands[COLS]);
    if (stays_inside(printer->stage, read)) {
        const Code wide_col = array->channels > 1 && read->operands[COLS]->range.low > INT16_MAX
                                  ? print_part(printer, read->operands[COLS])
                                  : col;
        return primary(format(arena, "C2D_AT(%s, %s, %s, %s)", c_type, name, row.text,
                              scalar_column(printer, wide_col, read)));
    }
    const char *const channel = array->channels > 1 ? format(arena, ", %d", read->channel) : "";
    return primary(format(arena, "%s(%s, %s, %s%s)", reader_name(printer->file, array), name,
                          row.text, col.text, channel));
}

static Code print_size(Printer *printer, const Value *size)
{
    const Array *const array = size->array;
    if (!is_lengths(size_in(array, size->dimension)))
        return primary(input_name(
            printer->names,
            &(Input){.access = ACCESS_SIZE, .array = array, .dimension = size->dimension}));
    const char *const view =
        input_name(printer->names, &(Input){.access = ACCESS_VIEW, .array = array});
    return primary(
        format(printer->arena, "c2d_length(%s, %s)", view, is_one(array->rows) ? "0" : "i"));
}

static Code print_value(Printer *printer, const Value *value)
{
    switch (value->kind) {
    case VALUE_CONSTANT:
        return primary(is_real(value->type)
                           ? print_real(printer->arena, value->type, value->real)
                           : print_integer(printer->arena, value->type, value->range.low, false));
    case VALUE_PARAM:
        return primary(name_for(printer->names, value->param->name, ""));
    case VALUE_INDEX:
        return primary(value->dimension == ROWS ? "i" : "j");
    case VALUE_SIZE:
        return print_size(printer, value);
    case VALUE_LOAD:
    case VALUE_GATHER:
        return print_read(printer, value);
    case VALUE_BINDING:
        return primary(binding_name(printer->names, value->binding));
    case VALUE_COUNTER:
        return primary(name_for(printer->names, value->loop->name, ""));
    case VALUE_REDUCTION:
        return primary(reduction_name(printer->names, value->reduction, ""));
    case VALUE_CONVERT:
    case VALUE_SATURATE:
        return print_conversion(printer, value);
    case VALUE_OPERATOR:
        return print_operator(printer, value);
    case VALUE_SELECT:
        return print_select(printer, value);
    case VALUE_CALL:
        return print_call(printer, value);
    default:
        return print_window(printer, value);
    }
}

static const char *print_whole(Printer *printer, const Value *value)
{
    return (value->kind == VALUE_CONSTANT ? print_converted(printer, value)
                                          : print_value(printer, value))
        .text;
}

const char *print_stage(Namer *file, Namer *names, const CheckedOp *op, const Stage *stage)
{
    Arena *const arena = names->arena;
    Printer printer = {arena, file, names, stage, op->op->is_fast, {.arena = arena}, 0};
    FOR_EACH (Binding, binding, op->bindings) {
        if (stage->needs_binding[binding->index])
            add_constant(&printer, binding->value->type, binding_name(names, binding),
                         print_whole(&printer, binding->value));
    }
    FOR_EACH (const Reduction, reduction, stage->reductions)
        add_line(&printer, format(arena, "*%s = %s;", reduction_name(names, reduction, "_term"),
                                  print_whole(&printer, reduction->argument)));
    FOR_EACH (const Store, store, stage->stores) {
        const char *const name = output_name(names, store);
        for (int c = 0; c < store->array->channels; c++) {
            const char *const target = store->array->channels > 1 ? format(arena, "%s[%d]", name, c)
                                                                  : format(arena, "*%s", name);
            add_line(&printer, format(arena, "%s = %s;", target,
                                      print_whole(&printer, inlined_store(store->channels[c]))));
        }
    }
    return arena_copy(arena, printer.out.bytes, printer.out.length - 1);
}

const char *print_border_number(Arena *arena, const Array *array)
{
    const Type *const type = stored_type(array->type);
    if (array->border != BORDER_NUMBER)
        return "0";
    if (!is_real(type))
        return print_integer(arena, type, array->border_integer, true);
    const char *const number = print_real(
        arena, promoted(type), type->bytes == 8 ? array->border_real : (float)array->border_real);
    return is_half(type) ? format(arena, "c2d_f32_to_%s(%s)", type->suffix, number) : number;
}
