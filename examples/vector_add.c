/* Adds two vectors of ten ints. The spec is specs/vector_add.yaml. */
#include <stdio.h>

#include "vector_add.h"

enum { COUNT = 10 };

int main(void)
{
    int32_t a[COUNT];
    int32_t b[COUNT];
    int32_t c[COUNT];
    for (int j = 0; j < COUNT; j++) {
        a[j] = j;
        b[j] = j * j;
    }

    vector_add_arrays m;
    C2D_CHECK(vector_add_create(&m, &(vector_add_dims){.N = COUNT}, C2D_AUTO));
    C2D_CHECK(vector_add_upload_a(&m, a, 0, NULL));
    C2D_CHECK(vector_add_upload_b(&m, b, 0, NULL));
    C2D_CHECK(vector_add_add(&m, NULL));
    C2D_CHECK(vector_add_download_c(&m, c, 0, NULL));

    printf("device: %s\n", c2d_device_name(m.c.device));
    for (int j = 0; j < COUNT; j++)
        printf("%d + %d = %d\n", a[j], b[j], c[j]);
    vector_add_destroy(&m);
    return 0;
}
