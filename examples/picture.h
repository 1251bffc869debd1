/* PNG files to and from CPU arrays of uint8, with 1 or 3 channels. A failure ends the program. */
#ifndef PICTURE_H
#define PICTURE_H

#include <cuda2d.h>

/* Any PNG, as RGB. Release it with c2d_free. */
c2d_array read_picture(const char *path);

/* `pixels` may be on either device. */
void write_picture(const char *path, c2d_array pixels);

#endif
