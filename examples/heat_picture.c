/* Lets heat spread over a plate, between two buffers that swap roles, and draws the result.
 * The specs are specs/heat.yaml and plate.yaml. */
#include <stdio.h>

#include "heat.h"
#include "picture.h"
#include "plate.h"

enum { ROWS = 384, COLS = 512, STEPS = 500 };

static double total_heat(const plate_arrays *plate)
{
    double heat = 0;
    C2D_CHECK(plate_measure(plate, NULL));
    C2D_CHECK(plate_download_heat(plate, &heat, 0, NULL));
    return heat;
}

int main(int argc, char **argv)
{
    const char *const path = argc > 1 ? argv[1] : "heat.png";
    plate_arrays plate;
    C2D_CHECK(plate_create(&plate, &(plate_dims){.H = ROWS, .W = COLS}, C2D_AUTO));
    C2D_CHECK(plate_ignite(&plate, NULL));
    const double heat_at_first = total_heat(&plate);

    c2d_array spare;
    C2D_CHECK(c2d_alloc(&spare, C2D_FLOAT32, ROWS, COLS, C2D_PITCHED, plate.u.device));
    heat_arrays m = {.u = plate.u, .next = spare};
    for (int step = 0; step < STEPS; step++) {
        C2D_CHECK(heat_step(&m, 0.25f, NULL));
        m = (heat_arrays){.u = m.next, .next = m.u};
    }
    plate.u = m.u;
    C2D_CHECK(plate_draw(&plate, NULL));
    write_picture(path, plate.colour);

    printf("device: %s\n", c2d_device_name(spare.device));
    printf("after %d steps the plate holds %.2f%% of its heat\nwrote %s\n", STEPS,
           100 * total_heat(&plate) / heat_at_first, path);
    C2D_CHECK(c2d_free(&spare));
    plate_destroy(&plate);
    return 0;
}
