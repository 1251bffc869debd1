/* A spec with `types`, from C. */
#include "variants.h"

#include "arrays.h"

TEST(create_copies_and_ops_go_by_the_chosen_type)
{
    variants_arrays bytes, reals;
    C2D_CHECK(variants_create(&bytes, &(variants_dims){.H = 1, .W = 3, .T = C2D_UINT8}, device));
    C2D_CHECK(variants_create(&reals, &(variants_dims){.H = 1, .W = 3, .T = C2D_FLOAT32}, device));
    C2D_CHECK(variants_upload_x(&bytes, (uint8_t[]){1, 5, 200}, 0, NULL));
    C2D_CHECK(variants_upload_rows_x(&reals, (float *[]){(float[]){1, 5, 200}}, NULL));
    for (int k = 0; k < 2; k++) {
        C2D_CHECK(variants_upload_gain(k ? &bytes : &reals, &(float){1.5f}, 0, NULL));
        C2D_CHECK(variants_brighten(k ? &bytes : &reals, 2.25, NULL));
    }
    uint8_t narrow[3];
    float wide[3];
    C2D_CHECK(variants_download_y(&bytes, narrow, 0, NULL));
    C2D_CHECK(variants_download_y(&reals, wide, 0, NULL));
    EXPECT(narrow[0] == 2 && narrow[1] == 7 && narrow[2] == 255);
    EXPECT(wide[0] == 2.25f && wide[1] == 7.5f && wide[2] == 300);
    variants_destroy(&bytes);
    variants_destroy(&reals);
}

TEST(other_types_are_refused_by_name)
{
    variants_arrays m;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'dims->T' is not set, but T is uint8 or float32",
                   variants_create(&m, &(variants_dims){.H = 1, .W = 3}, device));
    EXPECT(!m.x.data);
    m.x = pitched(C2D_INT16, 1, 3, NULL);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'x' has type int16, but T is uint8 or float32",
                   variants_brighten(&m, 0, NULL));
}
