/* Takes a host `float **` to the device, gathers its column 7, overwrites that column, and gathers
 * it again. The spec is specs/jagged_rows.yaml. */
#include <stdio.h>
#include <stdlib.h>

#include "jagged_rows.h"

enum { ROWS = 100, COLUMN = 7 };

#if C2D_WITH_CUDA
void launch_set_column(float **data, int rows, int column, float value); /* in set_column.cu */
#endif

static void upload_separate_rows(const jagged_rows_arrays *m, const int64_t *lengths)
{
    float *data[ROWS];
    for (int i = 0; i < ROWS; i++) {
        data[i] = malloc((size_t)(lengths[i] + 1) * sizeof(float));
        if (!data[i])
            abort();
        for (int j = 0; j < lengths[i]; j++)
            data[i][j] = (float)(i + 0.001 * j);
    }
    C2D_CHECK(jagged_rows_upload_rows_data(m, data, NULL));
    for (int i = 0; i < ROWS; i++)
        free(data[i]);
}

static void print_column(const jagged_rows_arrays *m, const char *title)
{
    float c[ROWS];
    C2D_CHECK(jagged_rows_gather(m, NULL));
    C2D_CHECK(jagged_rows_download_c(m, c, 0, NULL));
    printf("  %-22s %g %g ... %g %g ... %g\n", title, c[0], c[1], c[7], c[8], c[ROWS - 1]);
}

/* Code that was written for `float **` needs no change. */
static void set_column_by_hand(c2d_array array, float value)
{
    void **table;
    C2D_CHECK(c2d_row_pointers(&table, array, NULL));
    float **const data = (float **)table;
#if C2D_WITH_CUDA
    if (array.device == C2D_CUDA)
        launch_set_column(data, ROWS, COLUMN, value);
#endif
    for (int i = 0; array.device == C2D_CPU && i < ROWS; i++)
        data[i][COLUMN] = value;
    C2D_CHECK(c2d_sync(NULL));
    C2D_CHECK(c2d_row_pointers_free(table, array.device));
}

static void show(const char *title, const int64_t *lengths)
{
    jagged_rows_arrays m;
    C2D_CHECK(jagged_rows_create(&m, &(jagged_rows_dims){.N = ROWS, .len = lengths}, C2D_AUTO));
    printf("%s\n", title);
    upload_separate_rows(&m, lengths);
    print_column(&m, "column 7:");
    C2D_CHECK(jagged_rows_set(&m, 82, NULL));
    print_column(&m, "set to 82 by an op:");
    if (lengths[0] > COLUMN) { /* the hand-written kernel trusts every row to have the column */
        set_column_by_hand(m.data, 83);
        print_column(&m, "set to 83 by hand:");
    }
    jagged_rows_destroy(&m);
}

int main(void)
{
    int64_t equal[ROWS];
    int64_t rising[ROWS];
    for (int i = 0; i < ROWS; i++) {
        equal[i] = 100;
        rising[i] = i;
    }
    printf("device: %s\n", c2d_device_name(C2D_AUTO));
    show("100 rows of 100", equal);
    show("row i of length i, where a row that is too short gives -1", rising);
    return 0;
}
