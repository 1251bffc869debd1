/* Multiplies each element of a pitched matrix by its column and its row.
 * The spec is specs/pitched_scale.yaml. */
#include <stdio.h>

#include "pitched_scale.h"

enum { ROWS = 64, COLS = 64 };

int main(void)
{
    static float matrix[ROWS][COLS];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++)
            matrix[i][j] = 0.5f;

    pitched_scale_arrays m;
    C2D_CHECK(pitched_scale_create(&m, &(pitched_scale_dims){.H = ROWS, .W = COLS}, C2D_AUTO));
    C2D_CHECK(pitched_scale_upload_a(&m, &matrix[0][0], sizeof matrix[0], NULL));
    C2D_CHECK(pitched_scale_scale(&m, NULL));
    C2D_CHECK(pitched_scale_download_a(&m, &matrix[0][0], sizeof matrix[0], NULL));

    printf("device: %s\n", c2d_device_name(m.a.device));
    for (int i = 0; i < ROWS; i += 21)
        printf("row %2d: %6g %6g %6g ... %6g\n", i, matrix[i][0], matrix[i][1], matrix[i][2],
               matrix[i][COLS - 1]);
    pitched_scale_destroy(&m);
    return 0;
}
