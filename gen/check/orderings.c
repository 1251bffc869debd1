/* Calls such as row_sort(x). The part reads their results from arrays, which orderings fill before
 * it runs. Unless an array holds an ordering's input as it is, the part's statements are checked
 * once more, for a part that stores only that. */
#include "check/op_checker.h"

enum { MOST_ORDERINGS = 16 }; /* in a part */

static const Vector failed = {0};

const Size *line_of_place(const Value *value) { return behind_variables(value)->place_in; }

/* ---- The arguments ---- */

static bool check_place(Checker *checker, const Expr *call)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    if (!checker->whole) {
        report(diagnostics, call->head, "'%s' needs an array, and so is no constant", call->text);
    } else if (checker->program->op->along != ALONG_NOTHING) {
        report(diagnostics, call->head, "'%s' cannot stand in an op with 'along'", call->text);
        advise(diagnostics, "store it to a temporary, in an op that calls this one");
    } else if (checker->bodies || checker->bounds || checker->loop_depth ||
               checker->frame->may_be_left) {
        report(diagnostics, call->head,
               "'%s' cannot stand in a loop, in the body of an 'if', or in a function that may "
               "return early",
               call->text);
        advise(diagnostics,
               "it runs for all elements together: name its result before, as in 'let t = %s(...)'",
               call->text);
    } else {
        return true;
    }
    return false;
}

/* K, or NULL. */
static const Size *check_count(Checker *checker, const Expr *expr)
{
    const Value *count = as_index(checker, check_expression(checker, expr), expr->span, "a count");
    count = count ? behind_variables(count) : NULL;
    if (count && is_integer_constant(count) && count->range.low >= 0 &&
        count->range.low <= LARGEST_SIZE)
        return fixed_size((Spec *)checker->spec, (int64_t)count->range.low);
    if (count && count->kind == VALUE_SIZE && !is_lengths(size_in(count->array, count->dimension)))
        return size_in(count->array, count->dimension);
    if (count) {
        report(
            checker->diagnostics, expr->span,
            "this gives the result its size, so it must be a number, a constant or a size's name");
        advise(checker->diagnostics, "use the name that the target has for that size");
    }
    return NULL;
}

/* With `count` results for each line. */
static Domain domain_of_results(const Checker *checker, Scope scope, Domain keys, const Size *count)
{
    const Size *const one = checker->spec->one;
    return scope == SCOPE_EACH_ROW ? (Domain){keys.rows, count, keys.planes}
           : scope == SCOPE_EACH_COLUMN
               ? (Domain){count, keys.cols, keys.planes}
               : (Domain){one, count, scope == SCOPE_ALL ? one : keys.planes};
}

static const Value *check_fraction(Checker *checker, const Expr *call, Domain results)
{
    const Expr *const expr = call->operands.items[1];
    const Vector given = check_expression(checker, expr);
    if (given.channels > 1)
        report(checker->diagnostics, expr->span, "a quantile's q has no channels");
    const char *const subject =
        describe_shape(checker->arena, format(checker->arena, "%s(...)", call->text), results);
    if (given.channels != 1 || !check_fits(checker, given.at[0]->shape, results, subject))
        return NULL;
    return named(checker, "fraction", scalar(convert(checker, given.at[0], &types[TYPE_FLOAT64])),
                 1)
        .at[0];
}

/* ---- Arrays ---- */

/* Whether the runtime finds the lines of the array where it finds those of a temporary. */
static bool has_plain_lines(const Array *array, Domain domain)
{
    return array->channels == 1 && same_domain(domain_of(array), domain) &&
           (array->layout == LAYOUT_JAGGED) != is_rectangular(domain);
}

/* The array that the value is each element's own element of, or NULL. */
static const Array *array_holding(const Value *value, Domain domain)
{
    value = behind_variables(value);
    if (value->kind != VALUE_READ || !has_plain_lines(value->access->array, domain) ||
        value->type != value->access->array->type)
        return NULL;
    FOR_EACH_AXIS (d) {
        if (value->operands[d] && !is_own_index(value->operands[d], value->access->array, d))
            return NULL;
    }
    return declared_array(value->access->array);
}

/* It is not yet among the part's arrays, but no other can take its name. */
static const Array *new_array(Checker *checker, const Expr *call, const char *suffix,
                              const Type *type, Domain domain)
{
    const Array *const array = new_hidden_array(
        checker, format(checker->arena, "%s_%s", call->text, suffix), type, 1, domain);
    map_put(&checker->reserved_names, array->name, array);
    return array;
}

static void give_inputs_arrays(Checker *checker, OrderRequest *request)
{
    Ordering *const ordering = &request->ordering;
    /* A line that has several rows needs them side by side. */
    const Array *const holder =
        takes_whole_planes(ordering->scope) ? NULL : array_holding(request->keys, request->domain);
    request->inputs[ORDER_KEYS] = holder ? NULL : request->keys;
    if (checker->known_requests) {
        *ordering = checker->known_requests->items[checker->requests.count]->ordering;
        return;
    }
    ordering->arrays[ORDER_KEYS] =
        holder ? holder
               : new_array(checker, ordering->call, "keys", request->keys->type, request->domain);
    if (request->inputs[ORDER_FRACTIONS])
        ordering->arrays[ORDER_FRACTIONS] =
            new_array(checker, ordering->call, "fractions", &types[TYPE_FLOAT64], request->results);
}

/* ---- Requests ---- */

/* Values, places and ranks of the same keys come from one ordering. */
static OrderRequest *request_like(Checker *checker, const OrderRequest *model)
{
    FOR_EACH (OrderRequest, request, checker->requests) {
        if (request->ordering.form == model->ordering.form &&
            request->ordering.scope == model->ordering.scope &&
            same_domain(request->domain, model->domain) &&
            same_domain(request->results, model->results) &&
            same_value(behind_variables(request->keys), behind_variables(model->keys)) &&
            same_value(request->inputs[ORDER_FRACTIONS], model->inputs[ORDER_FRACTIONS]))
            return request;
    }
    if (checker->requests.count == MOST_ORDERINGS && checker->stored_length) {
        end_part_after(checker, checker->stored_length);
        return NULL;
    }
    if (!is_within_limit(checker->diagnostics, checker->program->op, checker->requests.count + 1,
                         MOST_ORDERINGS, "sorts and selections for one store"))
        return NULL;
    OrderRequest *const request = memcpy(NEW(checker->arena, OrderRequest), model, sizeof *model);
    request->keys = named(checker, "key", scalar(model->keys), 1 + AXES).at[0];
    give_inputs_arrays(checker, request);
    PUSH(checker->arena, checker->requests, request);
    return request;
}

static const Type *type_of_result(const OrderKind *kind, const Type *keys)
{
    return kind->result != ORDER_VALUES   ? &types[TYPE_INT64]
           : kind->form != ORDER_QUANTILE ? keys
           : is_real(keys)                ? promoted(keys)
                                          : &types[TYPE_FLOAT64];
}

static const Value *read_result(Checker *checker, const Expr *call, const OrderKind *kind,
                                OrderRequest *request)
{
    const Value *const keys = request->keys;
    const Array **const array = &request->ordering.arrays[kind->result];
    if (!*array)
        *array =
            new_array(checker, call, "results", type_of_result(kind, keys->type), request->results);
    const Value *indices[AXES];
    FOR_EACH_AXIS (d)
        indices[d] = own_index(checker, *array, d);
    const Vector read =
        read_access(checker, use_array(checker, *array)->own_element, indices,
                    shape_of_domain(checker, request->results,
                                    format(checker->arena, "%s(...)", call->text), call->span));
    Value *const result = copy_value(checker->arena, read.at[0]);
    if (kind->result == ORDER_VALUES && result->type == keys->type)
        result->traits |= keys->traits & (IS_WIDENED | LACKS_DIGITS | LACKS_DATAS_DIGITS);
    if (kind->result != ORDER_VALUES && kind->form == ORDER_SORT)
        result->place_in =
            request->ordering.scope == SCOPE_EACH_ROW ? request->domain.cols : request->domain.rows;
    return kind->form == ORDER_TOP && result->traits & IS_WIDENED
               ? or_limit_of_int32(checker, FOLD_MAX, result, call->text, call->head)
               : result;
}

Vector check_ordering(Checker *checker, const Expr *call, Scope scope, const OrderKind *kind)
{
    Vector result =
        check_place(checker, call) ? check_expression(checker, call->operands.items[0]) : failed;
    if (result.channels > 1 && !equal(kind->name, "median")) {
        report(checker->diagnostics, call->operands.items[0]->span,
               "'%s' orders scalars, but this has %d channels", call->text, result.channels);
        advise(checker->diagnostics, "pick a channel, or order by one and carry the others along, "
                                     "as in w[i][row_argsort(w.x)]");
        return failed;
    }
    const Shape *shape = &shapeless;
    for (int c = 0; shape && c < result.channels; c++)
        shape = merge_shapes(checker, shape, result.at[c]->shape);
    Reduction lines = {.scope = scope};
    if (!result.channels || !shape || !find_domain(checker, call, shape, &lines))
        return failed;
    const Size *const count = kind->form == ORDER_TOP
                                  ? check_count(checker, call->operands.items[1])
                                  : checker->spec->one;
    if (!count)
        return failed;
    OrderRequest model = {{kind->form, scope, .call = call},
                          lines.domain,
                          .results = kind->form == ORDER_SORT
                                         ? lines.domain
                                         : domain_of_results(checker, scope, lines.domain, count)};
    if (kind->form == ORDER_QUANTILE && kind->arguments > 1) {
        model.inputs[ORDER_FRACTIONS] = check_fraction(checker, call, model.results);
        if (!model.inputs[ORDER_FRACTIONS])
            return failed;
    }
    if (kind->form == ORDER_SORT && scope == SCOPE_EACH_COLUMN)
        note_order(checker, lines.domain, ROWS);
    checker->orderings_met++;
    for (int c = 0; c < result.channels; c++) {
        model.keys = no_wider_than_needed(checker, settle(checker, result.at[c]));
        OrderRequest *const request = request_like(checker, &model);
        result.at[c] = request ? read_result(checker, call, kind, request) : NULL;
        if (!result.at[c])
            return failed;
    }
    return result;
}

/* ---- Parts ---- */

void store_inputs_of_ordering(Checker *checker)
{
    Program *const program = checker->program;
    const OrderRequest *const request = checker->requests.items[checker->fed_request];
    const Block all = without_indexed_stores(checker->arena, checker->top->statements);
    checker->top->statements = (Block){0};
    FOR_EACH (Statement, statement, all) {
        if (statement->kind != STATEMENT_KEEP)
            PUSH(checker->arena, checker->top->statements, statement);
    }
    const Arrays named_arrays = program->arrays;
    program->arrays = (Arrays){0};
    FOR_EACH (const Array, array, named_arrays) {
        if (use_array(checker, array)->kind != TARGET_COLLECTED)
            PUSH(checker->arena, program->arrays, array);
    }
    checker->store_list.count = 0;
    program->feeds_selection =
        request->ordering.form == ORDER_TOP && request->ordering.scope == SCOPE_EACH_ROW;
    Op *const op = memcpy(NEW(checker->arena, Op), program->op, sizeof *op);
    op->statements = (Stmts){0};
    op->filters = false;
    op->over = NULL;
    program->op = op;
    for (OrderRole role = ORDER_KEYS; role < ORDER_INPUTS; role++) {
        if (!request->inputs[role])
            continue;
        const Expr *const argument = request->ordering.call->operands.items[role];
        Stmt *const source = NEW(checker->arena, Stmt);
        *source = (Stmt){STMT_RETURN, argument->span, .value = argument};
        PUSH(checker->arena, op->statements, source);
        checker->statement = source;
        store_to_hidden(checker, request->ordering.arrays[role], scalar(request->inputs[role]),
                        NULL);
    }
}

/* Which of the ordering's results the store takes as it is, or ORDER_ROLES. */
static OrderRole role_stored(const Store *store, const OrderRequest *request)
{
    const Value *value = store->cell.at[0] ? behind_variables(store->cell.at[0]) : NULL;
    if (!value || store->target || store->column >= 0 ||
        !has_plain_lines(store->array, request->results))
        return ORDER_ROLES;
    const bool is_narrowed = value->kind == VALUE_CONVERT && is_number(value->type);
    const Array *const source =
        array_holding(is_narrowed ? value->operands[0] : value, request->results);
    OrderRole role = is_narrowed ? ORDER_PLACES : ORDER_VALUES;
    while (role < ORDER_ROLES && (!source || request->ordering.arrays[role] != source))
        role++;
    return role;
}

bool let_ordering_store(const Checker *checker)
{
    if (checker->requests.count != 1)
        return false;
    OrderRequest *const request = checker->requests.items[0];
    const Array *targets[ORDER_ROLES] = {0};
    FOR_EACH (Store, store, checker->store_list) {
        const OrderRole role = role_stored(store, request);
        if (role == ORDER_ROLES || targets[role])
            return false;
        targets[role] = store->array;
    }
    for (OrderRole role = ORDER_VALUES; role < ORDER_ROLES; role++)
        request->ordering.arrays[role] = targets[role];
    return true;
}
