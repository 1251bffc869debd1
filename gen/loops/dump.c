#include "loops/dump.h"

#include "ir/dump.h"
#include "schedule/dump.h"

enum { LEVEL = 2 };

static void add_line(Text *out, size_t indent, const char *text)
{
    text_add_spaces(out, indent);
    text_printf(out, "%s\n", text);
}

static void dump_load(Text *out, const Load *load, size_t indent)
{
    static const char *const words[] = {[LOAD_INPUT] = "load ",
                                        [LOAD_REST_OF_SLICE] = "finish ",
                                        [LOAD_ROWS] = "find each value's i and j",
                                        [LOAD_AHEAD] = "prefetch the line of ",
                                        [LOAD_SMALL_ARRAY] = "prefetch all of ",
                                        [LOAD_DRAW] = "make the ",
                                        [LOAD_AWAIT_TILES] = "await the tiles",
                                        [LOAD_COMPUTED_TILE] = "with the block, for each point",
                                        [LOAD_PARAM] = "read ",
                                        [LOAD_ENDS_IF_IDLE] = "end if the place is empty"};
    add_line(out, indent,
             format(out->arena, "%s%s", words[load->kind],
                    load->input ? input_text(out->arena, load->input) : ""));
    if (load->computed)
        dump_block(out, load->computed->body, indent + LEVEL);
}

static void dump_head_of(Text *out, const Statement *statement, size_t indent, const char *note)
{
    text_add_spaces(out, indent);
    dump_head(out, statement);
    text_printf(out, "%s\n", note);
}

static const char *trip_note(Arena *arena, const Step *step)
{
    return step->trips > 1 ? format(arena, ", for %d trips", step->trips)
           : step->trip    ? format(arena, ", for trip %d", step->trip)
                           : "";
}

static void dump_steps(Text *out, Steps steps, size_t indent)
{
    Arena *const arena = out->arena;
    FOR_EACH (Step, step, steps) {
        switch (step->kind) {
        case STEP_STATEMENT:
        case STEP_SHEET:
            dump_head_of(out, step->statement, indent, trip_note(arena, step));
            break;
        case STEP_LOOP:
            dump_head_of(out, step->statement, indent,
                         step->unrolling == UNROLL_IN_FULL ? ", all at once"
                         : step->unrolling > 0 ? format(arena, ", %d at once", step->unrolling)
                                               : "");
            break;
        case STEP_LEAP:
            add_line(out, indent,
                     format(arena, "if %d trips are left, in their place", step->trips));
            break;
        case STEP_ROOM:
            add_line(out, indent, format(arena, "room for %s", step->variable->name));
            break;
        case STEP_ELEMENTS:
            add_line(out, indent, "for each element");
            for (int trip = 0; trip < step->trips; trip++)
                dump_block(out, step->blocks[trip], indent + LEVEL);
            break;
        case STEP_WINDOW:
            add_line(out, indent, "for all elements, which share its rows");
            dump_block(out, (Block){(Statement **)&step->statement, 1}, indent + LEVEL);
            break;
        }
        dump_steps(out, step->steps, indent + LEVEL);
    }
}

static void dump_elements(Text *out, const StagePlan *plan, size_t indent)
{
    static const char *const walks[] = {[WALK_BY_NUMBER] = "",
                                        [WALK_ALONG_LINE] = ", along its line",
                                        [WALK_BY_COLUMNS] = ", column by column",
                                        [WALK_WHOLE_PLACES] = ", unguarded in a whole place",
                                        [WALK_IN_VECTORS] = ", in vectors"};
    add_line(out, indent,
             format(out->arena, "for each %s%s%s", plan->body_channels ? "scalar" : "element",
                    plan->is_guarded && plan->device == ON_GPU ? " that exists" : "",
                    plan->loops ? walks[plan->loops->walk] : ""));
    dump_block(out, plan->body, indent + LEVEL);
}

static void dump_tasks(Text *out, Tasks tasks, size_t indent)
{
    static const char *const each[] = {NULL, "line", "column", "element"};
    static const char *const verbs[] = {[TASK_ROOM] = "room for",
                                        [TASK_FETCH] = "fetch",
                                        [TASK_MOVE] = "fetch into the target",
                                        [TASK_TRIP] = "fetch with later trips",
                                        [TASK_SPREAD] = "spread to",
                                        [TASK_WIDEN] = "widen to",
                                        [TASK_NARROW] = "narrow to",
                                        [TASK_TERMS] = "open",
                                        [TASK_OPEN] = "open",
                                        [TASK_ADD] = "add the lines of",
                                        [TASK_CLOSE] = "close"};
    FOR_EACH (Task, task, tasks) {
        if (task->kind == TASK_STATEMENT || task->kind == TASK_LOOP)
            dump_head_of(out, task->statement, indent, "");
        else if (task->kind == TASK_PASS)
            add_line(out, indent,
                     format(out->arena, "for each %s, in vectors", each[task->variation]));
        else
            add_line(out, indent,
                     format(out->arena, "%s %s", verbs[task->kind], task->buffer->name));
        dump_block(out, task->block, indent + LEVEL);
        dump_tasks(out, task->tasks, indent + LEVEL);
    }
}

static void dump_lanes(Text *out, LaneSteps steps, size_t indent)
{
    FOR_EACH (LaneStep, step, steps) {
        if (step->kind == LANES_FIND)
            add_line(out, indent, format(out->arena, "find %s", step->variable->name));
        else if (step->kind == LANES_PASS)
            add_line(out, indent, "for each lane");
        else if (is_walk(step->statement))
            add_line(out, indent, "for each place of the line");
        else
            dump_head_of(out, step->statement, indent, "");
        dump_block(out, step->block, indent + LEVEL);
        dump_lanes(out, step->steps, indent + LEVEL);
    }
}

static void dump_cpu_boxes(Text *out, const CpuBoxPlan *boxes)
{
    text_add(out,
             boxes->forms.count ? "cpu, in boxes\n" : "cpu, in boxes that the runtime copies\n");
    FOR_EACH (LaneForm, form, boxes->forms) {
        add_line(out, LEVEL, format(out->arena, "for each group of %d lanes", boxes->group));
        dump_lanes(out, form->stage->loops->lanes, 2 * LEVEL);
    }
}

static void dump_stage(Text *out, const StagePlan *plan, const char *part)
{
    const size_t indent = 2 * LEVEL;
    add_line(out, LEVEL,
             format(out->arena, "for each %s of %s", part, axes_text(plan->program, plan->stage)));
    if (plan->loops->buffering) {
        dump_tasks(out, plan->loops->buffering->tasks, indent);
        return;
    }
    FOR_EACH (Load, load, plan->loops->loads)
        dump_load(out, load, indent);
    for (int k = 0; plan->device == ON_CPU && k < plan->computed.count; k++) {
        add_line(out, indent, "for each point, in vectors");
        dump_block(out, plan->computed.items[k]->body, indent + LEVEL);
    }
    dump_steps(out, plan->loops->jammed, indent);
    FOR_EACH (StagePlan, terms, plan->scan_terms) {
        dump_elements(out, terms, indent);
        add_line(out, indent, "scan");
    }
    dump_elements(out, plan, indent);
}

static void dump_kernel(Text *out, const KernelPlan *kernel, const char *before)
{
    text_printf(out, "%skernel: %s\n", before, kernel->schedule->summary);
    FOR_EACH (StagePlan, plan, kernel->stages) {
        const bool is_own =
            same_domain(plan->stage->domain, kernel->stages.items[0]->stage->domain);
        dump_stage(out, plan,
                   is_own ? format(out->arena, "place of %d x %d", kernel->tiling.packs,
                                   kernel->tiling.width)
                          : "result");
    }
    if (kernel->otherwise)
        dump_kernel(out, kernel->otherwise, "or ");
    if (kernel->joint)
        dump_kernel(out, kernel->joint, "or, with the next, ");
}

void dump_loops(Text *out, const Plan *plan)
{
    text_printf(out, "== %s, in loops\n", plan->program->name);
    FOR_EACH (KernelPlan, kernel, plan->kernels)
        dump_kernel(out, kernel, "");
    if (plan->cpu_boxes)
        dump_cpu_boxes(out, plan->cpu_boxes);
    text_add(out, "cpu\n");
    FOR_EACH (StagePlan, stage, plan->stages[ON_CPU]) {
        dump_stage(out, stage, stage->loops->is_serial ? "run, in order," : "run");
        if (stage->otherwise)
            dump_stage(out, stage->otherwise, "run whose tiles do not fit");
    }
}
