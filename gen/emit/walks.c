#include "emit/walks.h"

#include "emit/constants.h"
#include "emit/elements.h"
#include "ir/walks.h"

const char *tile_name(Namer *names, const NestTile *tile, const char *suffix)
{
    if (tile->is_target)
        return name_for(names, tile->array->name, format(names->arena, "_out%s", suffix));
    return name_for(names, tile->array->name,
                    tile->ordinal ? format(names->arena, "_%d%s", tile->ordinal + 1, suffix)
                                  : suffix);
}

static bool finds_places(const NestWalk *walk)
{
    FOR_EACH (const Reduction, reduction, walk->reductions) {
        if (finds_place(reduction->fold))
            return true;
    }
    return false;
}

static bool needs_counter(const Statement *loop)
{
    return finds_places(loop->variable->loop->walk) || uses_variable(loop->body, loop->variable);
}

static bool any_needs_counter(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if ((is_walk(statement) && needs_counter(statement)) ||
            any_needs_counter(statement->body) || any_needs_counter(statement->otherwise))
            return true;
    }
    return false;
}

Numbers numbers_of(const Nest *nest)
{
    Numbers numbers = {0};
    FOR_EACH_AXIS (d) {
        if (!uses_axis(nest->body, d))
            continue;
        numbers.sums[numbers.count] = &nest->numbers[d];
        numbers.names[numbers.count++] = axis_name(d);
    }
    if (any_needs_counter(nest->body)) {
        numbers.sums[numbers.count] = &nest->places;
        numbers.names[numbers.count++] = "place";
    }
    return numbers;
}

static const char *number_line(Printer *printer, const char *name)
{
    return name_for(printer->names, name, "_in_line");
}

/* Declares those of i, j and plane that the block uses, and that move along the line or do not. */
static void print_axes(Printer *printer, Block block, bool move)
{
    const Nest *const nest = printer->plan->boxes->nest;
    FOR_EACH_AXIS (d) {
        if (uses_axis(block, d) && moves_along_line(nest, &nest->numbers[d]) == move)
            add_line(printer, "const int64_t %s = %s%s;", axis_name(d),
                     number_line(printer, axis_name(d)), move ? "[nth]" : ".first");
    }
}

const char *print_distance(Printer *printer, const Value *first, const Value *value)
{
    Arena *const arena = printer->arena;
    if (!is_integer_constant(first))
        return print_expression(printer, make_binary(arena, OP_SUB, value, first));
    const Wide from = first->range.low;
    return print_expression(printer,
                            is_integer_constant(value) ? make_int64(arena, value->range.low - from)
                            : from < 0 && from > INT64_MIN
                                ? make_binary(arena, OP_ADD, value, make_int64(arena, -from))
                            : from ? make_binary(arena, OP_SUB, value, first)
                                   : value);
}

/* The tile's line, where the counters of its whole axes have led. */
static const char *line_at_hand(Printer *printer, const NestTile *tile)
{
    const char *counters[MOST_WHOLE_AXES + 1] = {0};
    const Nest *const nest = printer->plan->boxes->nest;
    int count = 0, needed = 0;
    FOR_EACH (NestAxis, axis, nest->axes) {
        if (axis->role != NEST_WHOLE)
            continue;
        needed = axis != nest->layers && count_uses_of_axis(tile, axis) ? count + 1 : needed;
        counters[count] = needed <= count
                              ? "0"
                              : print_distance(printer, axis->first,
                                               make_use(printer->arena, (Variable *)axis->counter));
        count++;
    }
    counters[needed] = NULL;
    const char *const line = tile_name(printer->names, tile, "_line");
    return needed ? print_list(printer->arena, format(printer->arena, "%s.moved(", line), counters,
                               ")")
                  : line;
}

static const char *print_half(Printer *printer, const Value *read)
{
    Arena *const arena = printer->arena;
    const Array *const array = read->access->array;
    const Dimension along = read->access->along;
    const char *const view =
        printer->spell(printer->names, printer->plan, input_for(arena, printer->plan, read));
    const char *const type = stored_type(array->type)->c_name;
    if (read->access->half == FOLLOWS_ADDRESS) {
        const bool may_be_outside = array->edges[COLS].border >= BORDER_NUMBER ||
                                    array->edges[ROWS].border >= BORDER_NUMBER;
        return print_list(
            arena, format(arena, "c2d_follow<%s>(", type),
            (const char *[]){
                print_expression(printer, read->operands[0]), "nth",
                format(arena, "%s.%s", view, along == PLANES ? "plane_pitch" : "pitch"),
                may_be_outside ? print_border_number(arena, array) : NULL, NULL},
            ")");
    }
    const char *indices[AXES];
    FOR_EACH_AXIS (d)
        indices[d] = d == along ? format(arena, "%s.first", number_line(printer, axis_name(d)))
                     : read->operands[d] ? print_expression(printer, read->operands[d])
                                         : "0";
    return print_list(arena,
                      format(arena, "c2d_find<%s>(",
                             pixel_text(arena, (Pixel){stored_type(array->type), array->channels})),
                      (const char *[]){view, indices[PLANES], indices[ROWS], indices[COLS],
                                       print_borders(arena, array),
                                       array->channels > 1 ? wide_text(arena, read->channel) : NULL,
                                       NULL},
                      ")");
}

static const char *print_read_of_tile(Printer *printer, const Value *read)
{
    Arena *const arena = printer->arena;
    const NestTile *const tile = read->access->tile;
    const bool moves = tile_moves_along_line(printer->plan->boxes->nest, tile);
    const char *element = tile_name(printer->names, tile, "");
    if (has_windows(tile)) {
        const char *arguments[MOST_OPERANDS + 2] = {moves ? "nth" : "{}"};
        for (int k = 0; k < MOST_OPERANDS && read->operands[k]; k++)
            arguments[k + 1] = print_expression(printer, read->operands[k]);
        element =
            print_list(arena, format(arena, "%s(", line_at_hand(printer, tile)), arguments, ")");
    } else if (!tile->is_walked) {
        element = format(arena, "%s%s", line_at_hand(printer, tile), moves ? "[nth]" : ".only()");
    }
    return tile->array->channels > 1 ? format(arena, "%s[%d]", element, read->channel) : element;
}

const char *print_read_in_nest(Printer *printer, const Value *read)
{
    return read->access->tile   ? print_read_of_tile(printer, read)
           : read->access->half ? print_half(printer, read)
                                : NULL;
}

void print_feed_in_walk(Printer *printer, const Statement *feed)
{
    const Reduction *const reduction = feed->reduction;
    const char *const so_far = reduction_name(printer->names, reduction, "_so_far");
    const bool has_place = finds_place(reduction->fold);
    add_line(printer, "%s.merge(%s.of%s);", so_far, so_far,
             print_list(printer->arena, "(",
                        (const char *[]){print_expression(printer, feed->value),
                                         has_place    ? format(printer->arena, "%s[nth]",
                                                               number_line(printer, "place"))
                                         : feed->last ? print_expression(printer, feed->last)
                                                      : "0",
                                         NULL},
                        ")"));
    if (reduction->is_scan)
        add_line(printer, "const %s %s = %s.result(0);", reduction->result_type->c_name,
                 reduction_name(printer->names, reduction, ""), so_far);
}

static void print_results(Printer *printer, const Statement *loop)
{
    const bool has_one_lane = printer->plan->boxes->has_one_lane;
    const NestWalk *const walk = loop->variable->loop->walk;
    FOR_EACH (const Reduction, reduction, walk->reductions) {
        if (!reduction->is_scan)
            add_line(printer, "const %s %s = c2d_result_of(line, %s);",
                     reduction->result_type->c_name, reduction_name(printer->names, reduction, ""),
                     reduction_name(printer->names, reduction, "_so_far"));
    }
    if (walk->total && !has_one_lane) {
        const char *const total = print_variable(printer, walk->total);
        add_line(printer, "%s = c2d_%sresult_of(line, %s{%s});", total,
                 printer->plan->boxes->merges_once ? "only_" : "",
                 reducer_type(printer->arena, loop->variable->loop->fold, walk->total->type),
                 total);
    }
}

static void print_start(Printer *printer, const NestWalk *walk)
{
    const Value *const start = printer->plan->boxes->nest->start;
    if (start)
        add_line(printer, "%s.start_from(%s);",
                 reduction_name(printer->names, walk->reductions.items[0], "_so_far"),
                 print_expression(printer, start));
}

static void print_shared_scans(Printer *printer, const NestWalk *walk, const char *lines)
{
    add_line(printer, "c2d_share share(line%s);",
             printer->plan->boxes->nest->goes_backward ? ", /*goes_backward=*/true" : "");
    add_line(printer, "share.rehearse(scan_element%s);", lines);
    FOR_EACH (const Reduction, scan, walk->reductions) {
        const char *const so_far = reduction_name(printer->names, scan, "_so_far");
        add_line(printer, "%s = share.before(%s);", so_far, so_far);
    }
    print_start(printer, walk);
    add_line(printer, "share.walk(scan_element%s);", lines);
}

static bool has_walk(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (is_walk(statement) || has_walk(statement->body) || has_walk(statement->otherwise))
            return true;
    }
    return false;
}

bool print_guarded_loop(Printer *printer, const Statement *statement)
{
    if (!printer->may_lack_line || !is_open_loop(statement) || has_walk(statement->body))
        return false;
    add_line(printer, "if (line.has_results()) {");
    printer->indent += INDENT, printer->may_lack_line = false;
    print_statement(printer, statement);
    printer->indent -= INDENT, printer->may_lack_line = true;
    add_line(printer, "}");
    return true;
}

void print_walk(Printer *printer, const Statement *loop)
{
    Arena *const arena = printer->arena;
    const BoxPlan *const boxes = printer->plan->boxes;
    const NestWalk *const walk = loop->variable->loop->walk;
    FOR_EACH (const Reduction, reduction, walk->reductions)
        add_line(printer, "auto %s = %s::none();",
                 reduction_name(printer->names, reduction, "_so_far"),
                 reducer_of(arena, reduction));
    Text parameters = {.arena = arena}, lines = {.arena = arena};
    FOR_EACH (NestTile, tile, boxes->nest->tiles) {
        if (!tile->is_walked || !uses_tile(boxes->nest, loop->body, tile))
            continue;
        const Type *const type =
            tile->is_target ? tile->array->type : stored_type(tile->array->type);
        text_printf(&parameters, "," GAP "%s%s %s%s",
                    tile->array->channels > 1 && !tile->is_target ? "const " : "", type->c_name,
                    tile->array->channels > 1 || tile->is_target ? "*" : "",
                    tile_name(printer->names, tile, ""));
        text_printf(&lines, ", %s", line_at_hand(printer, tile));
    }
    if (boxes->scans) {
        add_line(printer, "const auto scan_element = [&](" GROUP "c2d_nth nth%s" END_GROUP ") {",
                 text_string(&parameters));
    } else {
        print_start(printer, walk);
        add_line(printer, "line.%s%s%s%s([&](" GROUP "c2d_nth nth%s" END_GROUP ") {",
                 boxes->may_reread ? "template " : "",
                 boxes->streams || boxes->may_reread ? "stream"
                 : boxes->is_one_step                ? "take"
                 : boxes->slides                     ? "slide"
                                                     : "walk",
                 walk->keeps_order && !boxes->has_one_lane ? "_in_order" : "",
                 boxes->may_reread ? "</*rereads=*/true>" : "", text_string(&parameters));
    }
    printer->indent += INDENT;
    print_axes(printer, loop->body, true);
    if (uses_variable(loop->body, loop->variable)) {
        const bool is_from_0 = is_integer_constant(loop->value) && !loop->value->range.low;
        add_line(printer, "const int64_t %s = %s%s%s[nth];",
                 print_variable(printer, loop->variable),
                 is_from_0 ? "" : print_operand(printer, loop->value), is_from_0 ? "" : " + ",
                 number_line(printer, "place"));
    }
    printer->may_lack_line = false;
    print_block(printer, loop->body, loop->source);
    printer->may_lack_line = true;
    printer->indent -= INDENT;
    if (boxes->scans) {
        add_line(printer, "};");
        print_shared_scans(printer, walk, text_string(&lines));
        return;
    }
    add_line(printer, "}%s);", text_string(&lines));
    print_results(printer, loop);
}

const char *print_line(Printer *printer)
{
    const Nest *const nest = printer->plan->boxes->nest;
    Text body = {.arena = printer->arena};
    printer->statements = &body;
    printer->may_lack_line = true;
    const Numbers numbers = numbers_of(nest);
    for (int k = 0; k < numbers.count; k++)
        add_line(printer, "const auto %s = line.number(%d);",
                 number_line(printer, numbers.names[k]), k);
    print_axes(printer, nest->body, false);
    const Stmt *quoted = NULL;
    FOR_EACH (Statement, statement, nest->body) {
        quote_source(printer, statement, &quoted);
        if (goes_over_layers(statement)) { /* as its walk does */
            print_block(printer, statement->body, statement->source);
            continue;
        }
        if (statement->kind != STATEMENT_STORE) {
            print_statement(printer, statement);
            continue;
        }
        const char *const value = print_expression(printer, statement->value);
        add_line(printer, "if (line.leads)\n    %s.room()[%d] = %s;",
                 tile_name(printer->names, tile_of_target(nest, statement->target), "_line"),
                 statement->channel, value);
    }
    printer->statements = NULL;
    return arena_copy(printer->arena, body.bytes, body.length - 1);
}
