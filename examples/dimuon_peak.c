/* Analyses batches of made-up collisions, each with rows of its own, and draws the masses of the
 * muon pairs. The specs are specs/dimuon.yaml and chart.yaml. */
#include <math.h>
#include <stdio.h>

#include "chart.h"
#include "dimuon.h"
#include "picture.h"

enum { BATCHES = 10, EVENTS = 20000, MOST_MUONS = 5 * EVENTS, BINS = 120 };

static const float pi = 3.14159265f, z_mass = 91.2f, z_width = 2.5f;

typedef struct batch {
    int32_t offsets[EVENTS + 1];
    float pt[MOST_MUONS], eta[MOST_MUONS], phi[MOST_MUONS];
    int8_t charge[MOST_MUONS];
} batch;

static float uniform(float low, float high)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(state >> 40) * 0x1p-24f;
}

static void add_muon(batch *b, int event, float pt, float eta, float phi, int charge)
{
    const int32_t k = b->offsets[event + 1]++;
    b->pt[k] = pt;
    b->eta[k] = eta;
    b->phi[k] = phi;
    b->charge[k] = (int8_t)charge;
}

/* A fifth of the events have a Z boson's two muons. Each has up to three stray ones too. */
static void simulate(batch *b)
{
    for (int event = 0; event < EVENTS; event++) {
        b->offsets[event + 1] = b->offsets[event];
        if (uniform(0, 1) < 0.2f) {
            const float mass = z_mass + z_width / 2 * tanf(uniform(-pi / 2, pi / 2));
            const float eta = uniform(-1.5f, 1.5f), phi = uniform(0, pi);
            add_muon(b, event, mass / 2 / coshf(eta), eta, phi, 1);
            add_muon(b, event, mass / 2 / coshf(eta), -eta, phi - pi, -1);
        }
        for (int strays = (int)uniform(0, 4); strays > 0; strays--) {
            const float pt = -20 * logf(1 - uniform(0, 1)), eta = uniform(-3, 3);
            add_muon(b, event, pt, eta, uniform(-pi, pi), strays % 2 ? 1 : -1);
        }
    }
}

int main(int argc, char **argv)
{
    const char *const path = argc > 1 ? argv[1] : "dimuon.png";
    c2d_offsets *found, *kept;
    C2D_CHECK(c2d_offsets_reserve(&found, EVENTS, MOST_MUONS, C2D_AUTO));
    C2D_CHECK(c2d_offsets_reserve(&kept, EVENTS, MOST_MUONS, C2D_AUTO));
    dimuon_arrays m = {0};
    c2d_array *const muons[] = {&m.pt, &m.eta, &m.phi, &m.charge};
    c2d_array *const good[] = {&m.good_pt, &m.good_eta, &m.good_phi, &m.good_charge};
    for (int k = 0; k < 4; k++) {
        C2D_CHECK(c2d_alloc_jagged(muons[k], k < 3 ? C2D_FLOAT32 : C2D_INT8, found));
        C2D_CHECK(c2d_alloc_jagged(good[k], k < 3 ? C2D_FLOAT32 : C2D_INT8, kept));
    }
    C2D_CHECK(c2d_alloc(&m.masses, C2D_INT32, 1, BINS, C2D_DENSE, m.pt.device));

    static batch b;
    for (int nth = 0; nth < BATCHES; nth++) {
        simulate(&b);
        C2D_CHECK(c2d_offsets_set_csr(found, b.offsets, C2D_INT32, EVENTS, NULL));
        C2D_CHECK(dimuon_upload_pt(&m, b.pt, NULL));
        C2D_CHECK(dimuon_upload_eta(&m, b.eta, NULL));
        C2D_CHECK(dimuon_upload_phi(&m, b.phi, NULL));
        C2D_CHECK(dimuon_upload_charge(&m, b.charge, NULL));
        C2D_CHECK(dimuon_select(&m, /*least_pt=*/15, NULL));
        C2D_CHECK(dimuon_fill_masses(&m, NULL));
        C2D_CHECK(c2d_offsets_sync(found, NULL)); /* which would report bad offsets */
    }

    chart_arrays chart = {.counts = m.masses};
    C2D_CHECK(
        c2d_alloc(&chart.colour, C2D_CHANNELS(C2D_UINT8, 3), 300, 600, C2D_PITCHED, m.pt.device));
    C2D_CHECK(chart_draw(&chart, NULL));
    write_picture(path, chart.colour);

    int32_t pairs[BINS];
    C2D_CHECK(dimuon_download_masses(&m, pairs, 0, NULL));
    int fullest = 0;
    for (int bin = 1; bin < BINS; bin++)
        fullest = pairs[bin] > pairs[fullest] ? bin : fullest;
    printf("device: %s\n", c2d_device_name(m.pt.device));
    printf("the peak is at %.2f GeV\nwrote %s\n", 60.25 + fullest / 2.0, path);

    C2D_CHECK(c2d_free(&chart.colour));
    C2D_CHECK(c2d_free(&m.masses));
    for (int k = 0; k < 4; k++) {
        C2D_CHECK(c2d_free(muons[k]));
        C2D_CHECK(c2d_free(good[k]));
    }
    C2D_CHECK(c2d_offsets_free(found));
    C2D_CHECK(c2d_offsets_free(kept));
    return 0;
}
