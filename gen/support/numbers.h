#ifndef SUPPORT_NUMBERS_H
#define SUPPORT_NUMBERS_H

static inline int larger(int a, int b) { return a > b ? a : b; }
static inline int smaller(int a, int b) { return a < b ? a : b; }

#endif
