/* The elements that each stage of a call covers. */
#ifndef C2D_SRC_CALL_DOMAIN_H
#define C2D_SRC_CALL_DOMAIN_H

#include "call/binding.h"
#include "rows/structure.h"

/* The shape over which a stage runs. */
typedef struct c2d_domain {
    int64_t rows, cols;
    c2d_offsets *structure; /* if jagged */
    int64_t first;          /* on the CPU: where a jagged array's values have the first element */
    int64_t planes;
    c2d_offsets *plane_structure; /* for jagged planes, of which `rows` is then the longest */
} c2d_domain;

c2d_domain c2d_domain_of(const c2d_binding *binding, const c2d_size *planes, const c2d_size *rows,
                         const c2d_size *cols);
/* Of one plane. For a reserved structure on a GPU, this is only a bound. */
int64_t c2d_domain_elements(c2d_domain domain);

/* The same for each plane's elements as one long row, where the stage and its arrays allow. With
 * `over_padding`, that row may take in the padding between rows. */
c2d_domain c2d_flattened_domain(const c2d_binding *binding, const c2d_stage *stage,
                                bool over_padding);

static inline double c2d_elements_in_all_planes(c2d_domain domain)
{
    return domain.plane_structure
               ? (double)c2d_values_covered(domain.plane_structure) * (double)domain.cols
               : (double)c2d_domain_elements(domain) * (double)domain.planes;
}

#endif
