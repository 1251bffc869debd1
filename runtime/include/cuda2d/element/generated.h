/* Warnings that generated files, and only those, are spared. */
#ifndef C2D_ELEMENT_GENERATED_H
#define C2D_ELEMENT_GENERATED_H

/* A spec may hold a comparison that is always true, such as `u >= 0` or `x == x`, and so code
 * that is never reached. It is well defined, and no reason to break a build that uses -Werror. */
#ifdef __NVCC__
#pragma nv_diag_suppress 111, 128, 177, 186, 514
#endif
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wtautological-constant-out-of-range-compare"
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wbool-operation"
#pragma GCC diagnostic ignored "-Wsign-compare"
/* GCC does not know that no run is empty, and so doubts that a loop has filled its buffer. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* An op's functions all take its arguments, whether or not their part of it needs them. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"

#endif
