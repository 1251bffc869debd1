#include "picture.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int succeeded, const char *path, const png_image *png)
{
    if (!succeeded) {
        fprintf(stderr, "%s: %s\n", path, png->message);
        exit(EXIT_FAILURE);
    }
}

c2d_array read_picture(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&png, path), path, &png);
    png.format = PNG_FORMAT_RGB;
    c2d_array pixels;
    C2D_CHECK(c2d_alloc(&pixels, C2D_CHANNELS(C2D_UINT8, 3), png.height, png.width, C2D_PITCHED,
                        C2D_CPU));
    require(png_image_finish_read(&png, NULL, pixels.data, (png_int_32)pixels.pitch, NULL), path,
            &png);
    return pixels;
}

void write_picture(const char *path, c2d_array pixels)
{
    c2d_array host;
    C2D_CHECK(c2d_alloc(&host, pixels.type, pixels.rows, pixels.cols, C2D_DENSE, C2D_CPU));
    C2D_CHECK(c2d_copy(host, pixels, NULL));
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)host.cols,
                     .height = (png_uint_32)host.rows,
                     .format = host.type == C2D_UINT8 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB};
    require(png_image_write_to_file(&png, path, 0, host.data, 0, NULL), path, &png);
    C2D_CHECK(c2d_free(&host));
}
