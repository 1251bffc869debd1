#include "emit/elements.h"

const char *op_symbol(Namer *file, const Program *program, const char *role, int index, int count)
{
    Arena *const arena = file->arena;
    return name_for(file, format(arena, "%s_%s", file->spec->name, program->op->name),
                    count > 1 ? format(arena, "_%s_%d", role, index + 1)
                              : format(arena, "_%s", role));
}

Pixel pixel_of_input(const Input *input)
{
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
    return pixel.channels > 1 ? format(arena, "%d * (int)sizeof(%s)", pixel.channels, pixel.type->c_name)
                              : format(arena, "(int)sizeof(%s)", pixel.type->c_name);
}

const char *param_c_type(const Param *param)
{
    return is_half(param->type) ? "float" : param->type->c_name;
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
                                {array->type, array->channels},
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

static const char *parameter_for(Arena *arena, Device device, const Input *input, const char *name)
{
    if (input->kind >= INPUT_VIEW)
        return format(arena, "%s %s",
                      input->kind == INPUT_VIEW ? "c2d_view"
                      : input->param            ? param_c_type(input->param)
                                                : "int64_t",
                      name);
    const Pixel pixel = pixel_of_input(input);
    if (takes_offsets(input))
        return device == ON_GPU ? format(arena, "c2d_around<%s> %s", pixel_text(arena, pixel), name)
                                : format(arena, "c2d_near %s", name);
    return format(arena, pixel.channels > 1 ? "const %s *%s" : "%s %s", pixel.type->c_name, name);
}

/* C has no operator(), so there a macro lets the statements say u(-1, 0). */
static void add_macro(Data *macros, const Input *input, const char *name)
{
    Data *const macro = append_record(macros);
    set_string(macro, "name", name);
    set_format(macro, "meaning", "%s(%s, %s, __VA_ARGS__)",
               input->array->channels > 1 ? "C2D_NEAR_CHANNEL" : "C2D_NEAR",
               pixel_text(macros->arena, pixel_of_input(input)), name);
}

void set_element_function(OpBuilder *builder, Data *record, const StagePlan *plan, int index)
{
    Arena *const arena = builder->arena;
    const Program *const program = builder->plan->program;
    set_string(record, "element",
               op_symbol(builder->file, program, "element", index, program->stages.count));
    Data *const parameters = add_list(record, "parameters");
    Data *const macros = add_list(record, "macros");
    FOR_EACH (Input, input, plan->inputs) {
        if (!input->is_argument)
            continue;
        const char *const name = input_name(&builder->names, plan, input);
        append_string(parameters, parameter_for(arena, plan->device, input, name));
        if (plan->device == ON_CPU && takes_offsets(input))
            add_macro(macros, input, name);
    }
    const Outputs outputs = outputs_of(builder, plan->stage);
    FOR_EACH (Output, output, outputs)
        append_string(parameters,
                      format(arena, "%s *%s", output->pixel.type->c_name, output->name));
    Printer printer = printer_for(builder, plan);
    set_string(record, "body", print_body(&printer));
}
