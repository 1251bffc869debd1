/* A domain is a set of elements: those that a value is computed for, or that an array has. Each of
 * its dimensions has a size, and an axis that counts along it: i for ROWS, and j for COLS. */
#ifndef IR_DOMAIN_H
#define IR_DOMAIN_H

#include "read/spec.h"

typedef enum Dimension { ROWS, COLS, RANK } Dimension;

#define FOR_EACH_DIMENSION(d) for (Dimension d = ROWS; d < RANK; d++)

/* A back end may compute elements this far before the start of a row, and drop the results. So j's
 * range starts there, and what is proved from ranges holds for those elements too. */
enum { OVERHANG = 16 };

typedef struct Domain {
    const Size *rows, *cols;
} Domain;

static inline Domain domain_of(const Array *array) { return (Domain){array->rows, array->cols}; }
static inline bool same_domain(Domain a, Domain b) { return a.rows == b.rows && a.cols == b.cols; }
static inline bool is_jagged(Domain domain) { return is_lengths(domain.cols); }

static inline const Size *size_along(Domain domain, Dimension dimension)
{
    return dimension == ROWS ? domain.rows : domain.cols;
}

static inline const Size *size_in(const Array *array, Dimension dimension)
{
    return size_along(domain_of(array), dimension);
}

/* The dimension that a recurrence goes along. */
static inline Dimension dimension_of(Along along) { return along <= BACK_ALONG_J ? COLS : ROWS; }

static inline const char *axis_name(Dimension dimension) { return dimension == ROWS ? "i" : "j"; }

#endif
