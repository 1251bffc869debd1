/* A program as text, for `--dump-ir`. */
#ifndef IR_DUMP_H
#define IR_DUMP_H

#include "ir/program.h"

void dump_index(Text *out, const Index *index);
void dump_program(Text *out, const Program *program);

#endif
