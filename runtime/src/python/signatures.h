/* A call's signature has all about its arrays but their addresses and their values. */
#ifndef C2D_SRC_PYTHON_SIGNATURES_H
#define C2D_SRC_PYTHON_SIGNATURES_H

#include <stdbool.h>

#include "python/stable_abi.h"

typedef struct c2d_signer {
    PyObject *describers;             /* by an array's type; see quick.py */
    PyObject *requires_grad, *is_neg; /* those names */
    PyObject *stream;
    size_t length;
    char *bytes;
} c2d_signer;

enum { C2D_LONGEST_SIGNATURE = 8192 };

/* Adds the array to the signature, and finds its address. Returns false if it cannot, and may then
 * have raised. */
bool c2d_sign(c2d_signer *signer, PyObject *array, void **address);
/* The same for a new array, whose signature nobody needs. */
bool c2d_locate(c2d_signer *signer, PyObject *array, void **address);

#endif
