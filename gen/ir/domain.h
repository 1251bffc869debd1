/* A domain is a set of elements: those that a value is computed for, or that an array has. Each of
 * its dimensions has a size, and an axis that counts along it: i, j and plane. */
#ifndef IR_DOMAIN_H
#define IR_DOMAIN_H

#include "read/spec.h"

/* A back end may compute elements this far before the start of a row, and drop the results. So j's
 * range starts there, and what is proved from ranges holds for those elements too. */
enum { OVERHANG = 16 };

typedef struct Domain {
    const Size *rows, *cols, *planes;
} Domain;

static inline Domain domain_of(const Array *array)
{
    return (Domain){array->rows, array->cols, array->planes};
}

static inline bool same_domain(Domain a, Domain b)
{
    return a.rows == b.rows && a.cols == b.cols && a.planes == b.planes;
}

/* Whether it is jagged rows. Jagged planes are each a rectangle. */
static inline bool is_jagged(Domain domain) { return is_lengths(domain.cols); }
static inline bool has_jagged_planes(Domain domain) { return is_lengths(domain.rows); }
static inline bool is_rectangular(Domain domain)
{
    return !is_jagged(domain) && !has_jagged_planes(domain);
}
static inline bool has_planes(Domain domain)
{
    return !is_one(domain.planes) || has_jagged_planes(domain);
}

/* The dimension whose index says which length applies, where `dimension` has lengths. */
static inline Dimension owner_of(Dimension dimension) { return dimension == COLS ? ROWS : PLANES; }

static inline const Size *size_along(Domain domain, Dimension dimension)
{
    return dimension == ROWS ? domain.rows : dimension == COLS ? domain.cols : domain.planes;
}

/* As in "H x W", or "B x H x W". */
static inline const char *domain_text(Arena *arena, Domain domain)
{
    return has_planes(domain) ? format(arena, "%s x %s x %s", domain.planes->text,
                                       domain.rows->text, domain.cols->text)
                              : format(arena, "%s x %s", domain.rows->text, domain.cols->text);
}

static inline const Size *size_in(const Array *array, Dimension dimension)
{
    return size_along(domain_of(array), dimension);
}

/* The dimension that a recurrence goes along. */
static inline Dimension dimension_of(Along along)
{
    return along <= BACK_ALONG_J ? COLS : along <= BACK_ALONG_I ? ROWS : PLANES;
}

static inline const char *axis_name(Dimension dimension)
{
    return dimension == ROWS ? "i" : dimension == COLS ? "j" : "plane";
}

static inline const char *size_name(Dimension dimension)
{
    return dimension == ROWS ? "rows" : dimension == COLS ? "cols" : "planes";
}

#endif
