/* The part of a program that one stage runs. */
#include "lower/stage_bodies.h"
#include "ir/needs.h"
#include "ir/walks.h"
#include "lower/passes.h"

static bool has_own(const Stage *stage, const Statement *statement)
{
    FOR_EACH (const Reduction, reduction, stage->reductions) {
        if (statement->kind == STATEMENT_FEED && statement->reduction == reduction)
            return true;
    }
    FOR_EACH (const Target, target, stage->targets) {
        if (statement->kind == STATEMENT_KEEP
                ? target->kind == TARGET_COLLECTED
                : statement->kind != STATEMENT_FEED && statement->target == target)
            return true;
    }
    return statement->kind == STATEMENT_FEED && runs_scan(stage, statement->reduction);
}

/* The block without other stages' feeds and stores. */
static Block own_part(Arena *arena, const Stage *stage, Block block)
{
    Block own = {0};
    FOR_EACH (Statement, statement, block) {
        if (statement->kind <= STATEMENT_AT || has_own(stage, statement))
            PUSH(arena, own, statement);
    }
    return has_target(stage, TARGET_INDEXED) ? own : without_indexed_stores(arena, own);
}

static bool has_loop(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_WHILE ||
            has_kind(statement->value, VALUE_LOOP) || has_loop(statement->body) ||
            has_loop(statement->otherwise))
            return true;
    }
    return false;
}

/* A loop may rely on what `keep` has ruled out. Anything else costs less than a branch would. */
static void skip_loops_of_dropped(Arena *arena, Block *body)
{
    for (int k = 0; k < body->count; k++) {
        Block rest = {0};
        for (int later = k + 1; body->items[k]->kind == STATEMENT_KEEP && later < body->count;
             later++)
            PUSH(arena, rest, body->items[later]);
        if (!has_loop(rest))
            continue;
        body->count = k + 1;
        add_statement(arena, body,
                      (Statement){STATEMENT_IF, .value = body->items[k]->value, .body = rest});
        return;
    }
}

void fill_stage(const Program *program, Stage *stage)
{
    enum { GREATEST_STAGE_COST = 1 << 24 };
    stage->body =
        needed_part(program, own_part(program->arena, stage, program->body), NULL, NULL, NULL);
    stage->cost = 0;
    FOR_EACH (Statement, statement, stage->body)
        stage->cost += stage->cost < GREATEST_STAGE_COST ? statement->cost : 0;
    skip_loops_of_dropped(program->arena, &stage->body);
}

ReductionSet results_for(const Program *program, const Stage *stage)
{
    Arena scratch = {0};
    Program trial = *program;
    trial.arena = &scratch;
    const ReductionSet results =
        program->reductions.count
            ? results_in(
                  needed_part(&trial, own_part(&scratch, stage, program->body), NULL, NULL, NULL))
            : 0;
    arena_release(&scratch);
    return results;
}
