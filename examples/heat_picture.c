/* Lets heat spread over a plate, and draws the result. The specs are specs/heat.yaml and
 * plate.yaml. */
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

    C2D_CHECK(heat_diffuse(&(heat_arrays){.u = plate.u}, 0.25f, STEPS, NULL));
    C2D_CHECK(plate_draw(&plate, NULL));
    write_picture(path, plate.colour);

    printf("device: %s\n", c2d_device_name(plate.u.device));
    printf("after %d steps the plate holds %.2f%% of its heat\nwrote %s\n", STEPS,
           100 * total_heat(&plate) / heat_at_first, path);
    plate_destroy(&plate);
    return 0;
}
