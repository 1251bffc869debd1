/* Blows wind past a plate, and draws the vortices behind it. The specs are specs/flow.yaml and
 * tunnel.yaml. */
#include <stdio.h>

#include "flow.h"
#include "picture.h"
#include "tunnel.h"

enum { ROWS = 120, COLS = 360, STEPS = 3000 };

int main(int argc, char **argv)
{
    const char *const path = argc > 1 ? argv[1] : "flow.png";
    const float wind = 0.1f;
    flow_arrays m;
    C2D_CHECK(flow_create(&m, &(flow_dims){.H = ROWS, .W = COLS}, C2D_AUTO));
    tunnel_arrays tunnel = {.solid = m.solid, .velocity = m.velocity};
    C2D_CHECK(
        c2d_alloc(&tunnel.colour, C2D_CHANNELS(C2D_UINT8, 3), ROWS, COLS, C2D_PITCHED, m.f.device));
    C2D_CHECK(c2d_alloc(&tunnel.fastest, C2D_FLOAT32, 1, 1, C2D_DENSE, m.f.device));
    C2D_CHECK(tunnel_build(&tunnel, NULL));

    C2D_CHECK(flow_blow(&m, wind, 1.8f, STEPS / 2, NULL));
    C2D_CHECK(tunnel_draw(&tunnel, NULL));
    write_picture(path, tunnel.colour);

    float fastest = 0;
    C2D_CHECK(tunnel_measure(&tunnel, NULL));
    C2D_CHECK(tunnel_download_fastest(&tunnel, &fastest, 0, NULL));
    printf("device: %s\n", c2d_device_name(m.f.device));
    printf("the fluid reaches %.1f times the wind's speed\nwrote %s\n", (double)(fastest / wind),
           path);
    C2D_CHECK(c2d_free(&tunnel.colour));
    C2D_CHECK(c2d_free(&tunnel.fastest));
    flow_destroy(&m);
    return 0;
}
