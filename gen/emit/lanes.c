#include "emit/lanes.h"

#include "emit/cpu_loops.h"
#include "emit/fields.h"
#include "emit/indexed.h"
#include "emit/walks.h"
#include "ir/walks.h"
#include "loops/instructions.h"
#include "loops/loops.h"

static const CpuBoxPlan *boxes_of(const Printer *printer) { return printer->plan->form->boxes; }

static const char *spelling_of(Namer *names, const StagePlan *plan, const Input *input)
{
    const char *const name = spell_from_arguments(names, plan, input);
    return input->reduction ? format(names->arena, "%s[nth]", name) : name;
}

static void declare(Printer *printer, const char *type, const char *name)
{
    add_line(printer, "%s %s[c2d_group];", type, name);
}

static const char lanes_head[] = "for (int nth = 0; nth < c2d_group; nth++)";

/* By the numbers of box->tiles. */
static const char *print_tiles(Arena *arena, TileSet tiles)
{
    Text bits = {.arena = arena};
    for (int k = 0; tiles >> k; k++)
        if (tiles >> k & 1)
            text_add_item(&bits, " |" GAP, format(arena, "C2D_TILE(%d)", k));
    return tiles ? text_string(&bits) : "0";
}

/* ---- Tiles ---- */

static void print_find(Printer *printer, const LaneStep *step)
{
    static const int places[] = {[PLANES] = 0, [ROWS] = 1, [COLS] = 2};
    Arena *const arena = printer->arena;
    const Nest *const nest = boxes_of(printer)->nest;
    const NestTile *const tile = step->tile;
    const char *const name = tile_name(printer->names, tile, "_tile");
    const bool is_common = step->variable->role != ROLE_BUFFER;
    const Value *const *operand = step->read ? step->read->operands : NULL;
    Text offset = {.arena = arena};
    text_add(&offset, is_common ? "" : "lane");
    if (boxes_of(printer)->walks && tile_moves_along_line(nest, tile))
        text_add_item(&offset, " +" GAP, format(arena, "at_hand * %s.step", name));
    for (int k = 0; operand && k < AXES; k++) {
        if (!tile->has_window[inwards[k]])
            continue;
        const Value *const least = make_int64(arena, tile->reach[inwards[k]].low);
        text_add_item(&offset, " +" GAP,
                      format(arena, "%s.windows[%d][%s]", name, places[inwards[k]],
                             print_distance(printer, least, *operand++)));
    }
    int wholes = 0;
    FOR_EACH (NestAxis, axis, nest->axes) {
        if (operand && axis->role == NEST_WHOLE && count_uses_of_axis(tile, axis))
            text_add_item(&offset, " +" GAP,
                          format(arena, "%s.whole_steps[%d] * (%s)", name, wholes,
                                 print_distance(printer, axis->first, *operand++)));
        wholes += axis->role == NEST_WHOLE;
    }
    const Type *const type =
        tile->is_target ? step->variable->type : stored_type(step->variable->type);
    const char *const scalar = format(arena, "%s%s", tile->is_target ? "" : "const ", type->c_name);
    add_line(printer,
             is_common ? "%s %s = ((%s *)%s.values)[" GROUP "%s" END_GROUP "];"
                       : "%s *const %s = " GROUP "(%s *)%s.values +" GAP "%s;" END_GROUP,
             scalar, variable_name(printer->names, printer->plan, step->variable), scalar, name,
             text_string(&offset));
}

/* ---- Folds ---- */

static const char *state_of(Printer *printer, const Reduction *reduction)
{
    return reduction->is_scan
               ? running_type(reduction)->c_name
               : format(printer->arena, "%s_state", need_fold(printer->accessors, reduction));
}

void print_feed_in_lane(Printer *printer, const Statement *feed)
{
    Arena *const arena = printer->arena;
    const Reduction *const reduction = feed->reduction;
    const char *const so_far =
        format(arena, "%s[nth]", reduction_name(printer->names, reduction, "_so_far"));
    const char *const term = reduction_name(printer->names, reduction, "_term");
    add_line(printer, "const %s %s = %s;", reduction->term_type->c_name, term,
             print_expression(printer, feed->value));
    if (reduction->is_scan) {
        add_line(printer, "%s = %s;", so_far,
                 print_fold(arena, reduction->fold, running_type(reduction), so_far, term));
        add_line(printer, "%s[nth] = (%s)%s;", reduction_name(printer->names, reduction, ""),
                 reduction->term_type->c_name, so_far);
        return;
    }
    const char *const state = state_of(printer, reduction);
    const char *const of_one = format(arena, "%s_of(%s, %s)", state, term,
                                      finds_place(reduction->fold) ? "piece.first + at_hand" : "0");
    add_line(printer, "%s = %s", so_far,
             print_list(arena, format(arena, "%s_merge(", state),
                        (const char *[]){so_far, of_one, NULL}, ");"));
}

/* ---- Steps ---- */

static void print_steps(Printer *printer, LaneSteps steps, bool is_in_loop);

static void print_inside(Printer *printer, LaneSteps steps)
{
    printer->indent += INDENT;
    print_steps(printer, steps, true);
    printer->indent -= INDENT;
    add_line(printer, "}");
}

static void print_places(Printer *printer, const LaneStep *step)
{
    const Statement *const loop = step->statement;
    const Nest *const nest = boxes_of(printer)->nest;
    TileSet tiles = 0;
    FOR_EACH (NestTile, tile, nest->tiles)
        tiles |= uses_tile(nest, loop->body, tile) ? set_of_tile(nest, tile) : 0;
    add_line(printer, "for (" GROUP "c2d_line_piece piece = {0};" GAP "%s" END_GROUP,
             print_list(printer->arena, "c2d_next_piece(",
                        (const char *[]){"box", "&piece", print_tiles(printer->arena, tiles), NULL},
                        ");)"));
    printer->indent += INDENT;
    add_line(printer, "for (int64_t at_hand = 0; at_hand < piece.count; at_hand++) {");
    if (uses_variable(loop->body, loop->variable)) {
        const bool is_from_0 = is_integer_constant(loop->value) && !loop->value->range.low;
        add_line(printer, "    const int64_t %s = %s%spiece.first + at_hand;",
                 print_variable(printer, loop->variable),
                 is_from_0 ? "" : print_operand(printer, loop->value), is_from_0 ? "" : " + ");
    }
    print_inside(printer, step->steps);
    printer->indent -= INDENT;
}

static void print_walk_of_lanes(Printer *printer, const LaneStep *step)
{
    const Reductions reductions = step->statement->variable->loop->walk->reductions;
    FOR_EACH (const Reduction, reduction, reductions) {
        const char *const state = state_of(printer, reduction);
        const char *const so_far = reduction_name(printer->names, reduction, "_so_far");
        declare(printer, state, so_far);
        declare(printer, reduction->result_type->c_name,
                reduction_name(printer->names, reduction, ""));
        add_line(printer, "%s\n    %s[nth] = %s;", lanes_head, so_far,
                 reduction->is_scan ? print_start_of_scan(printer->arena, reduction)
                                    : format(printer->arena, "%s_none()", state));
    }
    print_places(printer, step);
    FOR_EACH (const Reduction, reduction, reductions) {
        if (!reduction->is_scan)
            add_line(printer, "%s\n    %s[nth] = %s_finish(%s[nth], box->length);", lanes_head,
                     reduction_name(printer->names, reduction, ""), state_of(printer, reduction),
                     reduction_name(printer->names, reduction, "_so_far"));
    }
}

static void print_pass(Printer *printer, Block block, bool is_in_loop)
{
    FOR_EACH (Statement, statement, block) {
        const Variable *const variable = statement->variable;
        if (statement->kind == STATEMENT_LET && has_room(printer->plan, variable))
            declare(printer, variable->type->c_name,
                    variable_name(printer->names, printer->plan, variable));
    }
    add_line(printer, "C2D_INDEPENDENT%s\n%s {",
             is_in_loop && !calls_library(block) ? " C2D_ALL_VECTORS_AT_ONCE" : "", lanes_head);
    printer->indent += INDENT;
    print_block(printer, block, NULL);
    printer->indent -= INDENT;
    add_line(printer, "}");
}

static void print_steps(Printer *printer, LaneSteps steps, bool is_in_loop)
{
    FOR_EACH (LaneStep, step, steps) {
        if (step->kind == LANES_ONCE) {
            print_statement(printer, step->statement);
        } else if (step->kind == LANES_FIND) {
            print_find(printer, step);
        } else if (step->kind == LANES_PASS) {
            print_pass(printer, step->block, is_in_loop);
        } else if (is_walk(step->statement)) {
            print_walk_of_lanes(printer, step);
        } else {
            print_loop_head(printer, step->statement, NULL);
            print_inside(printer, step->steps);
        }
    }
}

static void set_form(OpBuilder *builder, Data *record, const LaneForm *form)
{
    const Nest *const nest = form->boxes->nest;
    Data *const tiles = add_list(record, "tiles"), *const common = add_list(record, "common");
    for (int k = 0; k < nest->tiles.count; k++) {
        const char *const name = tile_name(&builder->names, nest->tiles.items[k], "_tile");
        append_string(tiles, format(builder->arena, "%s = box->tiles[%d]", name, k));
        if (form->common >> k & 1)
            append_string(common, name);
    }
    set_string(record, "common_set", print_tiles(builder->arena, form->common));
    Text body = {.arena = builder->arena};
    Printer printer = printer_for(builder, form->stage);
    printer.spell = spelling_of;
    printer.statements = &body;
    printer.jam = &(Jam){0};
    print_steps(&printer, form->stage->loops->lanes, false);
    set_string(record, "body", arena_copy(builder->arena, body.bytes, body.length - 1));
}

void add_cpu_boxes(OpBuilder *builder, Data *op)
{
    static const char *const rivals[] = {NULL, "C2D_RIVAL_FOLDS", "C2D_RIVAL_SLOW_FOLDS",
                                         "C2D_RIVAL_SCANS", "C2D_RIVAL_PATCHES"};
    Arena *const arena = builder->arena;
    const Program *const program = builder->plan->program;
    const CpuBoxPlan *const boxes = builder->plan->cpu_boxes;
    Data *const list = add_list(op, "cpu_boxes");
    if (!boxes)
        return;
    Data *const record = append_record(list), *const forms = add_list(record, "forms");
    set_string(record, "symbol", op_symbol(builder->file, program, "cpu_boxes", 0, 1));
    set_format(record, "group", "%d", boxes->group);
    for (int k = 0; k < boxes->forms.count; k++) {
        Data *const item = append_record(forms);
        set_string(item, "symbol",
                   op_symbol(builder->file, program, "lanes", k, boxes->forms.count));
        set_form(builder, item, boxes->forms.items[k]);
    }
    Text fields = {.arena = arena};
    add_field(&fields, "group", wide_text(arena, boxes->group));
    add_field(&fields, "walks", boxes->walks ? wide_text(arena, boxes->walks) : NULL);
    add_field(&fields, "weight", wide_text(arena, boxes->weight));
    add_field(&fields, "widened", boxes->widened ? print_tiles(arena, boxes->widened) : NULL);
    add_field(&fields, "rival", rivals[boxes->rival]);
    set_string(record, "traits", text_string(&fields));
}
