/* From one PNG to another: blur, turn grey, find the edges. The spec is specs/image.yaml. */
#include <stdio.h>

#include "image.h"
#include "picture.h"

enum { BLUR_RADIUS = 1 };

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: find_edges IN.png OUT.png\n");
        return 2;
    }
    c2d_array photo = read_picture(argv[1]);
    image_arrays m;
    C2D_CHECK(image_create(&m, &(image_dims){.H = photo.rows, .W = photo.cols}, C2D_AUTO));
    C2D_CHECK(image_upload_rgb(&m, photo.data, photo.pitch, NULL));
    C2D_CHECK(image_box_blur(&m, BLUR_RADIUS, NULL));
    C2D_CHECK(image_to_grey(&(image_arrays){.rgb = m.blurred, .grey = m.grey}, NULL));
    C2D_CHECK(image_sobel(&m, NULL));
    write_picture(argv[2], m.edges);

    printf("device: %s\nwrote %s\n", c2d_device_name(m.rgb.device), argv[2]);
    image_destroy(&m);
    C2D_CHECK(c2d_free(&photo));
    return 0;
}
