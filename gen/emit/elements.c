#include "emit/elements.h"

#include "loops/instructions.h"

const char *op_symbol(Namer *file, const Program *program, const char *role, int index, int count)
{
    Arena *const arena = file->arena;
    return name_for(file, format(arena, "%s_%s", file->spec->name, program->name),
                    count > 1 ? format(arena, "_%s_%d", role, index + 1)
                              : format(arena, "_%s", role));
}

const char *computed_symbol(Namer *file, const Program *program, const Array *array)
{
    return op_symbol(file, program, format(file->arena, "compute_%s", array->name), 0, 1);
}

Pixel pixel_of_input(const Input *input)
{
    if (input->variable || input->call)
        return (Pixel){input->call ? input->call->type : input->variable->type, 1};
    return input->array ? (Pixel){stored_type(input->array->type), input->array->channels}
                        : (Pixel){input->reduction->result_type, 1};
}

const char *pixel_text(Arena *arena, Pixel pixel)
{
    return pixel.channels > 1 ? format(arena, "%s, %d", pixel.type->c_name, pixel.channels)
                              : pixel.type->c_name;
}

const char *size_text(Arena *arena, Pixel pixel)
{
    return pixel.channels > 1
               ? format(arena, "%d * (int)sizeof(%s)", pixel.channels, pixel.type->c_name)
               : format(arena, "(int)sizeof(%s)", pixel.type->c_name);
}

const char *param_c_type(const Param *param)
{
    return is_narrow_real(param->type) ? "float" : param->type->c_name;
}

static void add_output(Arena *arena, Outputs *outputs, Output output)
{
    PUSH(arena, *outputs, memcpy(NEW(arena, Output), &output, sizeof output));
}

Outputs outputs_of(OpBuilder *builder, const Stage *stage)
{
    Outputs outputs = {0};
    FOR_EACH (const Reduction, reduction, stage->reductions)
        add_output(builder->arena, &outputs,
                   (Output){reduction_name(&builder->names, reduction, "_term"),
                            {reduction->term_type, 1},
                            NULL});
    if (has_target(stage, TARGET_COLLECTED))
        add_output(builder->arena, &outputs,
                   (Output){keep_name(&builder->names), {&types[TYPE_BOOL], 1}, NULL});
    FOR_EACH (const Target, target, stage->targets) {
        const Array *const array = target->access->array;
        if (!scatters(target))
            add_output(builder->arena, &outputs,
                       (Output){output_name(&builder->names, array),
                                {array->is_computed ? stored_type(array->type) : array->type,
                                 array->channels},
                                array});
    }
    return outputs;
}

const char *uniform_argument(Namer *names, const Input *input)
{
    if (input->kind == INPUT_AXIS)
        return "args.plane";
    return format(names->arena, "args.%s%s%s", field_name(names, input),
                  input->kind == INPUT_SIZE ? "." : "",
                  input->kind == INPUT_SIZE ? size_name(input->dimension) : "");
}

const char *spell_from_arguments(Namer *names, const StagePlan *plan, const Input *input)
{
    if (input->reduction || input->kind == INPUT_AXIS)
        return input_name(names, plan, input);
    return uniform_argument(names, input);
}

Printer printer_for(OpBuilder *builder, const StagePlan *plan)
{
    return (Printer){builder->arena,
                     &builder->names,
                     &builder->accessors[plan->device],
                     plan,
                     builder->plan->program->op->is_fast,
                     .spell = input_name};
}

const char *around_type(Arena *arena, const StagePlan *plan, const Input *input)
{
    const Pixel pixel = pixel_of_input(input);
    const char *const where = input->kind != INPUT_TILE     ? ""
                              : computed_by(plan)           ? "_point"
                              : reads_in_words(plan, input) ? "_in_words"
                                                            : "_in_tile";
    return format(arena, "c2d_around%s<%s>", where, pixel_text(arena, pixel));
}

const char *bins_type(Arena *arena, const Target *target)
{
    const Array *const array = target->access->array;
    const bool is_plain = array->channels == 1 && !is_jagged(domain_of(array));
    return format(arena, "c2d_bins<c2d_%s<%s>, %s%s%s>", fold_names[target->fold],
                  promoted(array->type)->c_name,
                  is_narrow_real(array->type) ? format(arena, "c2d_%s", array->type->suffix)
                                              : array->type->c_name,
                  is_plain ? "" : format(arena, ", /*channels=*/%d", array->channels),
                  is_jagged(domain_of(array)) ? ", /*jagged=*/true" : "");
}

static const char *parameter_for(Arena *arena, const StagePlan *plan, const Input *input,
                                 const char *name)
{
    if (input->param && input->param->table)
        return format(arena, "const %s *%s", param_c_type(input->param), name);
    if (input->bins)
        return format(arena, "const %s &%s", bins_type(arena, input->bins), name);
    if (input->kind >= INPUT_VIEW)
        return format(arena, "%s %s",
                      input->kind == INPUT_VIEW ? "c2d_view"
                      : input->param            ? param_c_type(input->param)
                                                : "int64_t",
                      name);
    const Pixel pixel = pixel_of_input(input);
    if (takes_offsets(input))
        return plan->device == ON_GPU
                   ? format(arena, "%s %s", around_type(arena, plan, input), name)
                   : format(arena, "c2d_near %s", name);
    return format(arena, pixel.channels > 1 ? "const %s *%s" : "%s %s", pixel.type->c_name, name);
}

void add_macro(Data *macros, const Input *input, const char *name, const char *near)
{
    Data *const macro = append_record(macros);
    set_string(macro, "name", name);
    set_format(macro, "meaning", "%s(%s, %s, __VA_ARGS__)",
               input->array->channels > 1 ? "C2D_NEAR_CHANNEL" : "C2D_NEAR",
               pixel_text(macros->arena, pixel_of_input(input)), near);
}

const char *stage_symbol(OpBuilder *builder, const StagePlan *plan, const char *role, int index)
{
    const Plan *const whole = builder->plan;
    if (computed_by(plan))
        return computed_symbol(builder->file, whole->program, computed_by(plan));
    return op_symbol(builder->file, whole->program,
                     plan->stands_by ? format(builder->arena, "untiled_%s", role) : role, index,
                     whole->program->stages.count);
}

const char *terms_symbol(Namer *file, const Program *program, int stage, int level)
{
    const int levels = program->stages.items[stage]->scans.count;
    return op_symbol(file, program,
                     levels > 1 ? format(file->arena, "scan_%d_terms", level + 1) : "scan_terms",
                     stage, program->stages.count);
}

static void set_function(OpBuilder *builder, Data *record, const StagePlan *plan,
                         const char *symbol)
{
    Arena *const arena = builder->arena;
    set_string(record, "element", symbol);
    set_string(record, "qualifiers", plan->device == ON_GPU ? "static C2D_DEVICE" : "C2D_FUNCTION");
    Data *const parameters = add_list(record, "parameters");
    Data *const macros = add_list(record, "macros");
    FOR_EACH (Input, input, plan->arguments) {
        const char *const name = input_name(&builder->names, plan, input);
        append_string(parameters, parameter_for(arena, plan, input, name));
        if (plan->device == ON_CPU && takes_offsets(input))
            add_macro(macros, input, name, name);
    }
    const Outputs outputs = outputs_of(builder, plan->stage);
    FOR_EACH (Output, output, outputs)
        append_string(parameters,
                      format(arena, "%s *%s", output->pixel.type->c_name, output->name));
    Printer printer = printer_for(builder, plan);
    set_string(record, "body", print_body(&printer));
}

void set_element_function(OpBuilder *builder, Data *record, const StagePlan *plan, int index)
{
    set_function(builder, record, plan, stage_symbol(builder, plan, "element", index));
    Data *const helpers = add_list(record, "helpers");
    Map *const printed = &builder->accessors[plan->device].listed; /* for another stage */
    FOR_EACH (StagePlan, computed, plan->computed) {
        const char *const symbol = stage_symbol(builder, computed, "element", index);
        if (!map_get(printed, symbol))
            set_function(builder, append_record(helpers), computed, symbol);
        map_put(printed, symbol, symbol);
    }
    for (int level = 0; level < plan->scan_terms.count; level++)
        set_function(builder, append_record(helpers), plan->scan_terms.items[level],
                     terms_symbol(builder->file, builder->plan->program, index, level));
}

const char *reducer_of(Arena *arena, const Reduction *reduction)
{
    return is_scaled_product(reduction)
               ? format(arena, "c2d_scaled_prod<%s>", reduction->term_type->c_name)
               : reducer_type(arena, reduction->fold, reduction->term_type);
}

const char *reducer_type(Arena *arena, Fold fold, const Type *type)
{
    return format(arena, "c2d_%s<%s>", fold_names[fold], type->c_name);
}
