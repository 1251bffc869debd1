/* What the steps share that make a nest. Each returns false if the program is to have none. */
#ifndef LOWER_NESTER_H
#define LOWER_NESTER_H

#include "lower/digits.h"

/* A loop of the spec's. */
typedef struct NestLoop {
    const Statement *statement;
    struct NestLoop *outer;
    Affine first;
    Product trips;         /* its constant is 0 unless the host knows them, and each adds 1 */
    const Variable *total; /* if it is a plain fold, which all threads of a block make together */
    bool is_innermost, is_sweep;
    NestAxis *axis; /* once it needs one */
} NestLoop;

typedef struct NestRead {
    const Value *value;
    const NestLoop *loop; /* the innermost around it */
    bool is_affine;
    Affine indices[AXES];
} NestRead;

typedef struct Nester {
    Arena *arena;
    Nest *nest;
    Digits digits;
    LIST(NestLoop) loops;
    LIST(NestRead) reads;
    Scope scope;      /* of its reductions or scans */
    NestAxis *serial; /* that its sweeps' counters stand for */
} Nester;

NestLoop *loop_of_counter(const Nester *nester, const Variable *counter);

/* Rewrites the nest's program, which is a recurrence. */
bool make_scan_of_recurrence(Nest *nest);

/* Settles which axis is serial, and which of the spec's loops go along it. */
bool choose_lines(Nester *nester);

/* Gives reads and targets their tiles, and the nest its body. */
bool make_tiles(Nester *nester);

/* Puts the statements that vary along a line into walks. */
bool make_walks(Nester *nester);

#endif
