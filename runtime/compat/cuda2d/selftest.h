/* For foo_test.c from cuda2dgen 0.1. */
#ifndef C2D_COMPAT_SELFTEST_H
#define C2D_COMPAT_SELFTEST_H

#include "cuda2d/selftest/selftest.h"
#include "cuda2d/version_1.h"

#endif
