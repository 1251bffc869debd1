/* A program as text, for `--dump-ir`. */
#ifndef IR_DUMP_H
#define IR_DUMP_H

#include "ir/routine.h"

void dump_value(Text *out, const Value *value);
void dump_index(Text *out, const Index *index);
/* A statement without its bodies, or the end of its line. */
void dump_head(Text *out, const Statement *statement);
void dump_block(Text *out, Block block, size_t indent);
/* As in "i < H, folded j < W". */
const char *axes_text(const Program *program, const Stage *stage);
void dump_program(Text *out, const Program *program);
void dump_routine(Text *out, const Routine *routine);

#endif
