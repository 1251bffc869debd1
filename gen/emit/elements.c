#include "emit/elements.h"

#include "schedule/halos.h"

const char *op_symbol(Namer *file, const Program *program, const char *role, int index, int count)
{
    Arena *const arena = file->arena;
    return name_for(file, format(arena, "%s_%s", file->spec->name, program->op->name),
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
    const char *const member = input->kind != INPUT_SIZE  ? ""
                               : input->dimension == ROWS ? ".rows"
                                                          : ".cols";
    return format(names->arena, "args.%s%s", field_name(names, input), member);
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
    const char *const where = input->kind != INPUT_TILE                      ? ""
                              : computed_by(plan)                            ? "_point"
                              : pixel.type->bytes < 4 && !reads_singly(plan) ? "_in_words"
                                                                             : "_in_tile";
    return format(arena, "c2d_around%s<%s>", where, pixel_text(arena, pixel));
}

static const char *parameter_for(Arena *arena, const StagePlan *plan, const Input *input,
                                 const char *name)
{
    if (input->param && input->param->table)
        return format(arena, "const %s *%s", param_c_type(input->param), name);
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

void set_element_function(OpBuilder *builder, Data *record, const StagePlan *plan, int index)
{
    Arena *const arena = builder->arena;
    set_string(record, "element", stage_symbol(builder, plan, "element", index));
    set_string(record, "qualifiers", plan->device == ON_GPU ? "static C2D_DEVICE" : "C2D_FUNCTION");
    Data *const parameters = add_list(record, "parameters");
    Data *const macros = add_list(record, "macros");
    FOR_EACH (Input, input, plan->inputs) {
        if (!input->is_argument)
            continue;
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
    Data *const helpers = add_list(record, "computed");
    FOR_EACH (StagePlan, computed, plan->computed)
        set_element_function(builder, append_record(helpers), computed, index);
}
