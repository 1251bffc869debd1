/* The limits were measured on an H100. */
#include "boxes/rivals.h"

bool c2d_rival_is_faster(const c2d_space *space)
{
    return !space;
}
