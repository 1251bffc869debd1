/* Rough ranges of numbers, which cannot themselves overflow. */
#ifndef CHECK_INTERVAL_H
#define CHECK_INTERVAL_H

#include <stdint.h>

typedef struct Interval {
    double low, high;
} Interval;

static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
static inline double farthest(Interval a) { return greater(-a.low, a.high); }

static inline Interval hull(Interval a, Interval b)
{
    return (Interval){lesser(a.low, b.low), greater(a.high, b.high)};
}

static inline Interval within(Interval a, Interval limits)
{
    return (Interval){lesser(greater(a.low, limits.low), limits.high),
                      greater(lesser(a.high, limits.high), limits.low)};
}

static inline Interval product(Interval a, Interval b)
{
    return hull(hull((Interval){a.low * b.low, a.low * b.low},
                     (Interval){a.high * b.high, a.high * b.high}),
                hull((Interval){a.low * b.high, a.low * b.high},
                     (Interval){a.high * b.low, a.high * b.low}));
}

static inline double power_of_2(double exponent)
{
    return (
        double)(UINT64_C(1) << (int)within((Interval){exponent, exponent}, (Interval){0, 63}).low);
}

#endif
