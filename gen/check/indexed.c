/* Indexed stores. Each statement stores where it stands, at indices of its own. What they all range
 * over is settled last, from their shapes. */
#include "check/checker.h"

Store *check_indexed_target(Checker *checker, const Array *array, const Expr *element, Span span,
                            Vector indices[AXES])
{
    if (checker->program->op->along != ALONG_NOTHING) {
        report(checker->diagnostics, span, "an op with 'along' cannot have an indexed store");
        advise(checker->diagnostics, "store to %s[i][j], a value of its own shape, or split the op",
               array->name);
        return NULL;
    }
    if (element->kind != EXPR_INDEX) {
        FOR_EACH_AXIS (d)
            indices[d] =
                scalar(is_one(size_in(array, d)) ? checker->zero : read_axis(checker, d, span));
    } else if (!check_indices(checker, element, array, indices)) {
        return NULL;
    }
    note_reach(checker, array,
               (const Value *[]){indices[ROWS].at[0], indices[COLS].at[0], indices[PLANES].at[0]});
    return store_elsewhere(checker, array, TARGET_INDEXED, span);
}

/* Returns false if an indexed store cannot have the statement's sign. */
static bool find_fold(const Stmt *statement, Fold *fold)
{
    static const struct {
        const char *signs;
        Fold fold;
    } folds[] = {{"+ -", FOLD_SUM}, {"|", FOLD_OR},    {"&", FOLD_AND},
                 {"^", FOLD_XOR},   {"min", FOLD_MIN}, {"max", FOLD_MAX}};
    for (int k = 0; k < COUNT_OF(folds); k++) {
        *fold = folds[k].fold;
        if (is_one_of(sign_of(statement), folds[k].signs))
            return true;
    }
    return false;
}

static bool check_sign(Checker *checker, const Stmt *statement, Store *store)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    const Array *const array = store->array;
    const char *const sign = sign_of(statement);
    Fold fold = FOLD_SUM;
    if (*sign && !find_fold(statement, &fold)) {
        report(diagnostics, statement->op_span, "an indexed store cannot have '%s='", sign);
        advise(diagnostics, "it takes =, +=, -=, |=, &=, ^=, min= and max=");
    } else if (*sign && array->type->bytes == 1) {
        report(diagnostics, statement->op_span,
               "'%s' is %s, and an indexed store into 8 bits takes only '='", array->name,
               array->type->name);
        advise(diagnostics, "give it a wider type");
    } else if (fold >= FOLD_AND && is_real(array->type)) {
        report(diagnostics, statement->op_span, "'%s=' needs integers, but '%s' is %s", sign,
               array->name, array->type->name);
    } else if (store->is_assigned &&
               (store->target->combines != (*sign != 0) || store->target->fold != fold)) {
        report(diagnostics, statement->op_span,
               "this statement already stores to '%s' by index with '%s='", array->name,
               sign_of(store->sources[0]));
        advise(diagnostics,
               "elements run in any order, so only += and -= may mix; split it in two");
    } else {
        store->target->combines = *sign;
        store->target->fold = fold;
        store->sources[0] = store->is_assigned ? store->sources[0] : statement;
        store->is_assigned = true;
        return true;
    }
    return false;
}

/* Whether each element's store has a place of its own. */
static bool is_apart(const Destination *destination)
{
    const Array *const array = destination->cell->store->array;
    FOR_EACH_AXIS (d) {
        const Value *const index = destination->indices[d].at[0];
        if ((d != PLANES || array->planes->kind != SIZE_FIXED) &&
            (index->kind != VALUE_AXIS || index->dimension != d))
            return false;
    }
    return true;
}

static void point_out_order(Checker *checker, const Destination *destination)
{
    const Target *const target = destination->cell->store->target;
    checker->program->is_inexact |= adds_reals(target);
    if (adds_reals(target))
        remark(checker, "adds reals in any order, so the last bits may differ from run to run");
    else if (!target->combines && !is_apart(destination))
        remark(checker,
               "leaves any one of the values where several elements store to the same place");
}

/* What is folded into the target, in the type that it computes in. */
static const Value *term_for(Checker *checker, const Stmt *statement, const Value *stored)
{
    const Value *const term = promote(checker, stored);
    if (!equal(sign_of(statement), "-"))
        return term;
    return convert(checker, apply_unary(checker, &operators[OP_NEGATE], term, statement->op_span),
                   term->type);
}

static Statement *add_place(Checker *checker, const Stmt *statement, const Destination *destination,
                            int channel)
{
    const Target *const target = destination->cell->store->target;
    static const char *const names[AXES] = {"row", "col", "stored_plane"};
    IndexedStore *const store = NEW(checker->arena, IndexedStore);
    *store = (IndexedStore){.span = statement->target->span,
                            .storer = checker->outermost,
                            .earlier_length = checker->stored_length};
    Shape own = {0};
    claim_own_plane(checker, &own, target->access->array, destination->indices[PLANES].at[channel],
                    store->span);
    const Shape *shape = own.extent[PLANES] ? copy_shape(checker, &own) : &shapeless;
    FOR_EACH_AXIS (d) {
        store->indices[d] =
            named(checker, names[d], scalar(destination->indices[d].at[channel]), REPEATABLE_NODES)
                .at[0];
        shape = shape ? merge_shapes(checker, shape, store->indices[d]->shape) : NULL;
    }
    const Array *const array = target->access->array;
    const bool has_plane =
        has_planes(domain_of(array)) || !is_plainly_inside(store->indices[PLANES], array->planes);
    store->at =
        emit(checker, checker->block,
             (Statement){STATEMENT_AT, .value = store->indices[ROWS], .last = store->indices[COLS],
                         .plane = has_plane ? store->indices[PLANES] : NULL, .target = target,
                         .shape = shape});
    if (may_join_indexed_stores(checker, store))
        PUSH(checker->arena, checker->indexed_stores, store);
    return store->at;
}

void add_indexed_store(Checker *checker, const Stmt *statement, const Destination *destination,
                       Vector values)
{
    Store *const store = destination->cell->store;
    if (!check_sign(checker, statement, store))
        return;
    point_out_order(checker, destination);
    const bool has_own_places = store->array->channels == 1;
    Statement *at = NULL;
    for (int k = 0; k < values.channels; k++) {
        const Value *const value =
            store->target->combines ? term_for(checker, statement, values.at[k]) : values.at[k];
        at = at && !has_own_places ? at : add_place(checker, statement, destination, k);
        at->shape = at->shape ? merge_shapes(checker, at->shape, value->shape) : NULL;
        add_statement(checker->arena, &at->body,
                      (Statement){STATEMENT_STORE, has_own_places ? 0 : destination->channels[k],
                                  .value = value, .target = store->target});
    }
    if (use_array(checker, store->array)->source != store->array) /* a function may read it */
        checker->earlier_calls = (Map){.arena = checker->arena};
}

/* ---- The range ---- */

/* The target's own sizes come before those of the arrays that are read. */
static const Shape *shape_of_store(Checker *checker, const IndexedStore *store)
{
    Shape own = {0};
    claim_lone_axes(checker, &own, store->at->target->access->array, store->indices, store->span);
    Shape *const shape = copy_shape(checker, store->at->shape);
    FOR_EACH_AXIS (d)
        shape->lone[d] = own.lone[d].first ? own.lone[d] : shape->lone[d];
    return shape;
}

void finish_indexed_stores(Checker *checker)
{
    Domain common = {0};
    FOR_EACH (IndexedStore, store, checker->indexed_stores) {
        Domain range;
        if (!settle_range(checker, shape_of_store(checker, store), &range))
            return;
        if (common.rows && !same_domain(range, common) &&
            store->storer != checker->indexed_stores.items[0]->storer) {
            end_part_after(checker, store->earlier_length);
            return;
        }
        if (common.rows && !same_domain(range, common)) {
            report(checker->diagnostics, store->span,
                   "a statement's indexed stores must have one range, but this is over %s and the "
                   "first "
                   "over %s",
                   domain_text(checker->arena, range), domain_text(checker->arena, common));
            advise(checker->diagnostics,
                   "split the statement in two, or give the op the key 'over'");
            return;
        }
        common = range;
    }
    FOR_EACH (Store, store, checker->store_list) {
        if (!store->target)
            continue;
        store->target->domain = common;
        PUSH(checker->arena, checker->program->targets, store->target);
    }
}
