#include "schedule/cpu_jam.h"

#include "schedule/halos.h"
#include "schedule/jam.h"

typedef struct Merger {
    const StagePlan *plan;
    VariableFacts *facts; /* a copy, until all statements have turned out to be alike */
    int channels;
    bool is_of_body;
} Merger;

static bool is_twin_variable(const Merger *merger, const Variable *first, const Variable *other,
                             int channel)
{
    const VariableFacts *const facts = &merger->facts[other->number];
    return facts->first_channel == first && facts->channel == channel;
}

/* Whether the next scalar in memory is what the read gives for the next channel. */
static bool walks_scalars(const Merger *merger, const Value *read)
{
    Arena *const arena = merger->plan->program->arena;
    if (!merger->is_of_body)
        return tile_for(arena, merger->plan, read) != NULL;
    const InputKind kind = input_for(arena, merger->plan, read)->kind;
    return kind == INPUT_ELEMENT || kind == INPUT_PER_COLUMN || kind == INPUT_PATCH ||
           kind == INPUT_TILE;
}

/* Whether `other` does for that channel what `first` does for channel 0. */
static bool is_twin(const Merger *merger, const Value *first, const Value *other, int channel)
{
    const StagePlan *const plan = merger->plan;
    if (!first || is_uniform(plan, first))
        return same_value(first, other);
    if (!other || first->kind != other->kind || first->type != other->type ||
        first->is_plain != other->is_plain)
        return false;
    if (first->kind == VALUE_VARIABLE)
        return is_twin_variable(merger, first->variable, other->variable, channel);
    if (first->kind == VALUE_READ)
        return first->access->array == other->access->array &&
               first->access->array->channels == merger->channels && first->channel == 0 &&
               other->channel == channel && walks_scalars(merger, first) &&
               same_value(first->operands[ROWS], other->operands[ROWS]) &&
               same_value(first->operands[COLS], other->operands[COLS]);
    bool is_alike = first->operands[0] && same_node(first, other);
    for (int k = 0; is_alike && k < MOST_OPERANDS; k++)
        is_alike = is_twin(merger, first->operands[k], other->operands[k], channel);
    return is_alike;
}

/* `group` has a statement for each channel. */
static bool are_twins(Merger *merger, Statement *const *group)
{
    const Statement *const first = group[0];
    for (int channel = 0; channel < merger->channels; channel++) {
        const Statement *const other = group[channel];
        if (other->kind == STATEMENT_STORE && first->kind == STATEMENT_STORE) {
            if (other->target != first->target || other->channel != channel ||
                other->target->access->array->channels != merger->channels ||
                !is_twin(merger, first->value, other->value, channel))
                return false;
            continue;
        }
        if (other->kind != first->kind ||
            (other->kind != STATEMENT_LET && other->kind != STATEMENT_ASSIGN))
            return false;
        VariableFacts *const facts = &merger->facts[other->variable->number];
        if (other->kind == STATEMENT_LET) {
            facts->first_channel = first->variable;
            facts->channel = channel;
        }
        if (facts->is_uniform || other->variable->type != first->variable->type ||
            !is_twin_variable(merger, first->variable, other->variable, channel) ||
            !is_twin(merger, first->value, other->value, channel))
            return false;
    }
    return true;
}

static bool merge_block(Merger *merger, Block block, Block *merged)
{
    Arena *const arena = merger->plan->program->arena;
    for (int k = 0; k < block.count;) {
        Statement *const kept = add_statement(arena, merged, *block.items[k]);
        if (runs_once(merger->plan, kept)) {
            kept->body = (Block){0};
            if (!merge_block(merger, block.items[k++]->body, &kept->body))
                return false;
        } else {
            if (k + merger->channels > block.count || !are_twins(merger, &block.items[k]))
                return false;
            k += merger->channels;
        }
    }
    return true;
}

/* Returns how many channels each statement that is left stands for, or 0. */
static int merge_channels(StagePlan *plan, Block *block)
{
    const int count = plan->program->variables.count;
    for (int channels = 2; block->count && channels <= MOST_CHANNELS; channels++) {
        Merger merger = {plan, NEW_ARRAY(plan->program->arena, VariableFacts, count), channels,
                         block == &plan->body};
        memcpy(merger.facts, plan->facts, (size_t)count * sizeof *plan->facts);
        Block merged = {0};
        if (merge_block(&merger, *block, &merged)) {
            *block = merged;
            plan->facts = merger.facts;
            return channels;
        }
    }
    return 0;
}

void merge_jammed_channels(StagePlan *plan)
{
    const int channels = merge_channels(plan, &plan->jammed);
    plan->jammed_channels = channels ? channels : plan->jammed_channels;
}

void merge_body_channels(StagePlan *plan)
{
    bool may_merge = plan->stage->targets.count && !plan->jammed.count && !plan->computed.count &&
                     plan->program->op->along == ALONG_NOTHING;
    FOR_EACH (const Target, target, plan->stage->targets)
        may_merge &= target->access->array->channels > 1 && target->kind == TARGET_ORDINARY &&
                     !scatters(target);
    if (!may_merge)
        return;
    find_facts(plan);
    plan->body_channels = merge_channels(plan, &plan->body);
}
