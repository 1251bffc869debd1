/* Goes through values and blocks, to search or to rewrite them. */
#ifndef IR_WALKS_H
#define IR_WALKS_H

#include "ir/program.h"

/* Returns whether to go on into the value's operands. */
typedef bool Visitor(void *context, const Value *value);

void walk_value(const Value *value, Visitor *visit, void *context);
void walk_statement(const Statement *statement, Visitor *visit, void *context);
void walk_block(Block block, Visitor *visit, void *context);

/* Whether any value in it passes the test, however deep. */
typedef bool ValueTest(const void *context, const Value *value);
bool any_in_value(const Value *value, ValueTest *test, const void *context);
bool any_in_statement(const Statement *statement, ValueTest *test, const void *context);
bool any_in_block(Block block, ValueTest *test, const void *context);

bool is_use_of(const void *variable, const Value *value);

/* A loop counts as too many. */
bool has_few_nodes(const Value *value, int most);
bool has_kind(const Value *value, ValueKind kind);
bool uses_state(const Value *value);
bool uses_variable(Block block, const Variable *variable);
ReductionSet results_in(Block block);
/* Whether it uses i or j, and otherwise only what the host knows, as the mask of an edge does. */
bool depends_on_position_alone(Arena *arena, const Value *condition);

/* As the host can compute it from sizes and params, or NULL. */
const Value *on_host(Arena *arena, const Value *value);

/* Replaces each statement's values, in place and in nested blocks too. */
typedef const Value *Rewriter(Arena *arena, const Value *value);
void rewrite_block(Arena *arena, Block block, Rewriter *rewrite);

/*
 * The value with each read that `copy_of` takes from a tile or from near cells. It gives NULL for
 * a read that stays in memory.
 */
typedef const Value *ReadCopier(const void *context, const Value *read);
const Value *with_copied_reads(Arena *arena, const Value *value, ReadCopier *copy_of,
                               const void *context);

/* Gives each named value what its declaration has now, after a pass that changes types. */
void refresh_named_values(Program *program);

Block without_indexed_stores(Arena *arena, Block block);

/* Whether the block has a statement of that kind for the variable, however deep. */
bool has_statement(Block block, StatementKind kind, const Variable *variable);

bool has_while(Block block);
bool has_jump(Block block);
/* Whether a jump ends the loop, or one of its trips. */
bool is_cut_short(const Statement *loop);

/* A VALUE_LOOP with a counter, for what looks at loops as statements. Its body only has the term.
 */
Statement as_statement(Arena *arena, const Value *folded);

/* 0 unless the loop's bounds are constant, and the trips are not a great many. */
int64_t constant_trips(const Statement *loop);

#endif
