/* Makes each stage a 2D one that runs in every plane, so that the schedules for rectangles
 * serve for planes too.
 *
 * An array is entered: its view is moved on to the plane at hand. Another plane that is the same
 * for all of that plane's elements, as in u[plane - 1][i][j], becomes a sheet: a 2D array of its
 * own. Any other access keeps its third index, and finds its plane for each element. */
#include "ir/walks.h"
#include "lower/passes.h"
#include "lower/sheets.h"

typedef struct Enterer {
    Program *program;
    Kernel *kernel;
    Stage *stage;
    Domain domain;
    bool may_enter;
} Enterer;

/* ---- Which plane each access means ---- */

static void note_domain(const Enterer *enterer, Access *access)
{
    const Size *const planes = access->array->planes;
    access->crosses_planes |= !enterer->may_enter;
    access->is_foreign |= !is_own_along(access, enterer->domain, PLANES);
    access->may_lack_planes |=
        planes != enterer->domain.planes && !(planes->kind == SIZE_FIXED && planes->value > 0);
}

static bool note_read(void *enterer, const Value *value)
{
    if (value->kind == VALUE_READ && value->operands[PLANES])
        note_domain(enterer, value->access);
    return true;
}

static void note_stores(const Enterer *enterer, Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_AT && statement->plane) {
            Access own = {.array = statement->target->access->array};
            own.indices[PLANES] = normal_form(enterer->program->arena, statement->plane, PLANES);
            statement->target->access->crosses_planes |=
                !enterer->may_enter || !has_planes(domain_of(own.array)) ||
                !is_own_along(&own, enterer->domain, PLANES);
        }
        note_stores(enterer, statement->body);
        note_stores(enterer, statement->otherwise);
    }
}

static void note_accesses(Enterer *enterer)
{
    walk_block(enterer->stage->body, note_read, enterer);
    note_stores(enterer, enterer->stage->body);
}

/* ---- Sheets ---- */

static bool needs_an_element(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_READ || value->kind == VALUE_RESULT || value->varies_along[ROWS] ||
           value->varies_along[COLS];
}

/* Sizes that match no domain's, so that every read of the sheet is checked. */
static const Size *unknown_size(Arena *arena, const Size *like)
{
    Size *const size = NEW(arena, Size);
    *size = (Size){SIZE_NAMED, like->text, .index = like->index};
    return size;
}

/* As in f_plane_3, u_plane_minus_1, or u_other_plane. */
static const char *name_of_sheet(Arena *arena, const Access *access)
{
    const Index *const index = &access->indices[PLANES];
    const char *const name = access->array->name;
    const Wide constant = index->offset.constant;
    const char *const distance = wide_text(arena, constant < 0 ? -constant : constant);
    if (!is_linear(index) || index->offset.count || index->scale < 0 || index->scale > 1)
        return format(arena, "%s_other_plane", name);
    if (!constant && index->scale)
        return format(arena, "%s_own_plane", name);
    return format(arena, "%s_plane_%s%s", name,
                  constant < 0   ? "minus_"
                  : index->scale ? "plus_"
                                 : "",
                  distance);
}

const Sheet *sheet_for(Program *program, const Access *access, const Value *index)
{
    const Array *const array = access->array;
    const Border declared = array->edges[PLANES].border;
    /* check/edges.c has made a choice of the number, unless the index is the bare axis. */
    const bool may_be_empty = access->may_lack_planes ||
                              (declared == BORDER_NUMBER && is_bare_axis(&access->indices[PLANES]));
    const Border border = declared >= BORDER_NUMBER && !may_be_empty ? BORDER_CLAMP : declared;
    FOR_EACH (Sheet, known, program->sheets) {
        if (known->array.sheet_of == array && same_value(known->index, index) &&
            (known->array.cols != array->cols) == may_be_empty)
            return known;
    }
    if (program->sheets.count == MOST_SHEETS)
        return NULL;
    Sheet *const sheet = NEW(program->arena, Sheet);
    *sheet = (Sheet){*array, index, border};
    sheet->array.name = unused_name(program, name_of_sheet(program->arena, access));
    sheet->array.sheet_of = array;
    if (may_be_empty || is_lengths(array->rows))
        sheet->array.rows = unknown_size(program->arena, array->rows);
    if (may_be_empty)
        sheet->array.cols = unknown_size(program->arena, array->cols);
    PUSH(program->arena, program->sheets, sheet);
    return sheet;
}

static bool settle_read(void *context, const Value *read)
{
    const Enterer *const enterer = context;
    Arena *const arena = enterer->program->arena;
    if (read->kind != VALUE_READ || !read->access->is_foreign || read->access->crosses_planes ||
        read->access->array->sheet_of)
        return true;
    const Value *const index =
        without_variables(arena, spell_index(arena, &read->access->indices[PLANES]));
    const Sheet *const sheet = index && !any_in_value(index, needs_an_element, NULL)
                                   ? sheet_for(enterer->program, read->access, index)
                                   : NULL;
    if (sheet)
        read->access->array = &sheet->array;
    else
        read->access->crosses_planes = true;
    return true;
}

static const Value *without_planes(Arena *arena, const Value *value)
{
    const Value *operands[MOST_OPERANDS] = {0};
    const int count =
        value->kind == VALUE_READ && !value->access->crosses_planes ? RANK : MOST_OPERANDS;
    for (int k = 0; k < count && value->operands[k]; k++)
        operands[k] = without_planes(arena, value->operands[k]);
    return with_operands(arena, value, operands);
}

static void drop_own_planes(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_AT && !statement->target->access->crosses_planes)
            statement->plane = NULL;
        drop_own_planes(statement->body);
        drop_own_planes(statement->otherwise);
    }
}

static void settle_accesses(Enterer *enterer)
{
    walk_block(enterer->stage->body, settle_read, enterer);
    rewrite_block(enterer->program->arena, enterer->stage->body, without_planes);
    drop_own_planes(enterer->stage->body);
}

/* ---- What each kernel enters ---- */

static void enter_array(const Enterer *enterer, const Array *array)
{
    Kernel *const kernel = enterer->kernel;
    if (!has_planes(domain_of(array)) && !array->sheet_of)
        return;
    FOR_EACH (const Array, known, kernel->entered) {
        if (known == array)
            return;
    }
    PUSH(enterer->program->arena, kernel->entered, array);
}

static void enter_result(const Enterer *enterer, const Reduction *reduction)
{
    if (reduction->kept_in)
        enter_array(enterer, reduction->kept_in);
    else if (!reduction->is_scan && reduction->scope != SCOPE_ALL && has_planes(reduction->domain))
        enterer->kernel->entered_results |= set_of(reduction);
}

static bool enter_source(void *enterer, const Value *value)
{
    if (value->kind == VALUE_READ && !value->access->crosses_planes)
        enter_array(enterer, value->access->array);
    if (value->kind == VALUE_RESULT)
        enter_result(enterer, value->reduction);
    return true;
}

static void list_entered(Enterer *enterer)
{
    Stage *const stage = enterer->stage;
    walk_block(stage->body, enter_source, enterer);
    FOR_EACH (const Reduction, reduction, stage->reductions)
        enter_result(enterer, reduction);
    FOR_EACH (const Target, target, stage->targets) {
        if (!target->access->crosses_planes)
            enter_array(enterer, target->access->array);
    }
}

static void follow_kernel(Enterer *enterer)
{
    enterer->stage->is_planar = enterer->may_enter && is_planar(enterer->kernel);
}

/* Kernels for jagged rows and for filters of one plane know no planes, and nor does one that
 * finishes all_*. */
static bool may_enter(const Kernel *kernel, const Stage *stage)
{
    const Stage *const first = kernel->stages.items[0];
    return !is_jagged(first->domain) &&
           (has_planes(first->domain) || !has_target(first, TARGET_COLLECTED)) &&
           (stage == first || first->scope != SCOPE_ALL);
}

static void for_each_stage(Program *program, void (*visit)(Enterer *))
{
    FOR_EACH (Kernel, kernel, program->kernels) {
        FOR_EACH (Stage, stage, kernel->stages) {
            Enterer enterer = {program, kernel, stage, stage->domain, may_enter(kernel, stage)};
            visit(&enterer);
            /* What may run in its place does so in its planes. */
            const int computed = stage->shared ? count_computed_stages(program->shared) : -1;
            for (int k = 0; k <= computed; k++) {
                enterer.stage = k < computed ? program->shared->stages.items[k] : stage->shared;
                visit(&enterer);
            }
        }
    }
}

void enter_planes(Program *program)
{
    bool has_any = false;
    FOR_EACH (const Array, array, program->arrays)
        has_any |= array->declares_planes;
    FOR_EACH (const Target, target, program->targets)
        has_any |= target->kind == TARGET_INDEXED;
    if (!has_any)
        return;
    for_each_stage(program, note_accesses);
    for_each_stage(program, settle_accesses);
    for_each_stage(program, list_entered);
    for_each_stage(program, follow_kernel);
}
