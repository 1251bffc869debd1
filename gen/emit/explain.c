#include "emit/explain.h"

static void add_names(Data *record, const Plan *plan)
{
    Data *const reads = add_list(record, "reads");
    Data *const writes = add_list(record, "writes");
    FOR_EACH (const Array, array, plan->op->arrays) {
        bool is_read = false;
        bool is_written = false;
        FOR_EACH (Stage, stage, plan->stages) {
            FOR_EACH (Input, input, stage->inputs)
                is_read |= input->array == array &&
                           (input->access <= ACCESS_PATCH || input->reads_elements);
        }
        FOR_EACH (Store, store, plan->op->stores)
            is_written |= store->array == array;
        if (is_read)
            append_string(reads, array->name);
        if (is_written)
            append_string(writes, array->name);
    }
    Data *const locals = add_list(record, "locals");
    FOR_EACH (Local, local, plan->op->locals) {
        Data *const item = append_record(locals);
        set_string(item, "name", local->name);
        set_string(item, "type", local->value->type->name);
        set_bool(item, "is_literal", local->value->is_literal);
        set_bool(item, "is_real", is_real(local->value->type));
        set_string(item, "channels",
                   local->channels > 1 ? wide_text(record->arena, local->channels) : "");
    }
}

/* Counts an array that is read at any index as if each element read one of its elements. */
static int bytes_per_element(const Plan *plan, const Kernel *kernel)
{
    int bytes = 0;
    FOR_EACH (const Array, array, plan->op->arrays) {
        bool is_read = false;
        FOR_EACH (Stage, stage, kernel->stages) {
            if (!same_domain(stage->domain, kernel->stages.items[0]->domain))
                continue;
            FOR_EACH (Input, input, stage->inputs)
                is_read |= input->array == array &&
                           (input->access == ACCESS_ELEMENT || input->access == ACCESS_PATCH ||
                            input->reads_elements);
            FOR_EACH (const Store, store, stage->stores)
                bytes += store->array == array ? element_bytes(array) : 0;
        }
        bytes += is_read ? element_bytes(array) : 0;
    }
    return bytes;
}

static void add_passes(Data *record, const Plan *plan)
{
    static const char *const schedules[] = {
        "packs numbered across rows",
        "stacked packs, with neighbours in registers",
        "square tiles, for reads down a column",
        "equal tiles of the jagged values",
        "equal tiles of the jagged values",
        "bands of columns",
        "a team of threads on each row",
    };
    Data *const passes = add_list(record, "passes");
    FOR_EACH (Kernel, kernel, plan->kernels) {
        const Domain domain = kernel->stages.items[0]->domain;
        Data *const pass = append_record(passes);
        set_format(pass, "shape", "%s x %s", domain.rows->text, domain.cols->text);
        set_format(pass, "bytes", "%d", bytes_per_element(plan, kernel));
        set_string(pass, "schedule", schedules[kernel->tiling.schedule]);
        set_format(pass, "elements", "%d", kernel->tiling.packs * kernel->tiling.width);
        Data *const reductions = add_list(pass, "reductions");
        FOR_EACH (Stage, stage, kernel->stages) {
            FOR_EACH (const Reduction, reduction, stage->reductions)
                append_string(reductions,
                              format(record->arena, "%s_%s", axis_names[reduction->axis],
                                     fold_names[reduction->fold]));
        }
    }
    set_format(record, "pass_count", "%d", plan->kernels.count);
}

Data *explanation_data(Arena *arena, const Spec *spec, const Plans *plans)
{
    Data *const root = spec_data(arena, spec, plans);
    const Field *op = find_field(root, "ops", strlen("ops"))->data->first;
    Data *const explanations = add_list(root, "explanations");
    FOR_EACH (Plan, plan, *plans) {
        Data *const record = append_record(explanations);
        set_record(record, "op", op->data);
        op = op->next;
        add_names(record, plan);
        add_passes(record, plan);
        Data *const remarks = add_list(record, "remarks");
        FOR_EACH (Remark, remark, plan->op->remarks) {
            Data *const item = append_record(remarks);
            set_string(item, "statement", statement_text(arena, remark->statement));
            set_string(item, "text", remark->text);
        }
    }
    return root;
}
