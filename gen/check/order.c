/* The rule of order: a statement is finished for all elements before the next one starts, and its
 * reads of other elements see the array as it was when it began.
 *
 * Statements share a part as long as each element can go through them on its own. The part ends
 * before one that needs what another element has stored, or that could overtake such a store. */
#include "check/op_checker.h"

enum { MOST_STORES_COMPARED = 64 };

static bool is_stored_earlier(const Checker *checker, const Operand *operand)
{
    return operand->first_storer && operand->first_storer != checker->outermost;
}

static bool end_part(Checker *checker)
{
    end_part_after(checker, checker->stored_length);
    return false;
}

/* ---- Reads ---- */

const char *unused_array_name(Checker *checker, const char *stem, const char *suffix)
{
    const char *name = format(checker->arena, "%s%s", stem, suffix);
    for (int number = 2;
         map_get(&checker->spec->symbol_by_name, name) || map_get(&checker->operands, name) ||
         map_get(&checker->reserved_names, name) || map_get(&checker->whole->hidden_names, name);
         number++)
        name = format(checker->arena, "%s%s_%d", stem, suffix, number);
    return name;
}

const Array *add_array_before(Checker *checker, const Array *array)
{
    Array *const before = memcpy(NEW(checker->arena, Array), array, sizeof *array);
    before->name = unused_array_name(checker, array->name, "_was");
    before->index = 2 * checker->spec->arrays.count + array->index;
    before->before_of = array;
    return before;
}

bool may_read_as_it_was(Checker *checker, const Operand *operand)
{
    if (is_stored_earlier(checker, operand))
        return end_part(checker);
    note_finding(checker, &checker->part->in_place, operand->array);
    add_once(checker->arena, &checker->program->read_targets, operand->array);
    return true;
}

bool is_from_other_shape(Checker *checker, Span read)
{
    const char *const key = format(checker->arena, "%u", read.start);
    if (map_get(&checker->findings->other_shapes, key))
        return true;
    if (checker->program->op->along == ALONG_NOTHING)
        map_put(&checker->own_reads, key, key);
    return false;
}

bool gives_way(Checker *checker, const Claim *claim)
{
    const char *const key =
        map_get(&checker->own_reads, format(checker->arena, "%u", claim->span.start));
    if (!key)
        return false;
    Findings *const findings = checker->findings;
    map_put(&findings->other_shapes, format(findings->arena, "%s", key), findings);
    findings->count++;
    return true;
}

/* ---- Stores ---- */

static bool is_spelt_bare(const Stmt *store)
{
    return element_in_target(store->target)->operands.count <= RANK;
}

static const char *fold_sign(const Stmt *store)
{
    return equal(sign_of(store), "-") ? "+" : sign_of(store);
}

bool may_store_here(Checker *checker, Operand *operand)
{
    const Stmt *const store = checker->statement;
    checker->stores_met++;
    if (!operand->first_store) {
        operand->first_store = store;
        operand->first_storer = checker->outermost;
    }
    if (operand->kind != TARGET_INDEXED || !is_stored_earlier(checker, operand))
        return true;
    const bool can_mix = !is_spelt_bare(store) && !is_spelt_bare(operand->first_store) &&
                         equal(fold_sign(store), fold_sign(operand->first_store));
    return can_mix || end_part(checker);
}

static Wide common_divisor(Wide a, Wide b) { return b ? common_divisor(b, a % b) : a; }

/* That of all that an index may add to its constant, and of `so_far`. */
static Wide stride_of(const Index *index, Wide so_far)
{
    Wide stride = common_divisor(so_far, index->scale);
    for (int k = 0; k < index->offset.count; k++)
        stride = common_divisor(stride, index->offset.terms[k].factor);
    return stride;
}

/* As those to [i][2 * j] and [i][2 * j + 1] are. */
static bool are_apart(Arena *arena, const IndexedStore *a, const IndexedStore *b)
{
    FOR_EACH_AXIS (d) {
        const Index first = normal_form(arena, a->indices[d], d);
        const Index second = normal_form(arena, b->indices[d], d);
        const Wide stride = stride_of(&first, stride_of(&second, 0));
        const Wide distance = (Wide)first.offset.constant - second.offset.constant;
        if (is_linear(&first) && is_linear(&second) && (stride ? distance % stride : distance) != 0)
            return true;
    }
    return false;
}

bool may_join_indexed_stores(Checker *checker, const IndexedStore *store)
{
    if (store->at->target->combines || !checker->stored_length)
        return true;
    int compared = 0;
    FOR_EACH (IndexedStore, earlier, checker->indexed_stores) {
        if (earlier->storer != store->storer && earlier->at->target == store->at->target &&
            (++compared > MOST_STORES_COMPARED || !are_apart(checker->arena, earlier, store)))
            return end_part(checker);
    }
    return true;
}
