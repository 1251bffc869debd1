/* usage: PROGRAM cpu|cuda
 *
 * Reads calls from stdin, as compare.py and views.py write them. It makes the views, runs the op,
 * and answers with each view's whole memory and then the op's number. */
#include <cuda2d.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VIEWS = 256, EXIT_SKIPPED = 77 };
enum { STRIDED, WRAPPED, ALLOCATED, SAME_AS, JAGGED, RESERVED, KEPT };

c2d_status call_op(int64_t op, const c2d_array *views);

typedef struct holding {
    int64_t same_as; /* or -1 */
    c2d_array memory;
    size_t bytes;
    c2d_offsets *structure;
    int64_t *kept_offsets; /* that a filter must give it */
    c2d_array setting;     /* the offsets that it gets just before the op, if it is reserved */
} holding;

/* Within a call, all views of one of these kinds share a structure. */
static c2d_offsets *reserved[KEPT + 1];

static void *read_bytes(size_t count)
{
    void *const bytes = malloc(count + 1);
    if (!bytes || fread(bytes, 1, count, stdin) != count)
        abort();
    return bytes;
}

static int64_t read_word(void)
{
    int64_t word = -1;
    return fread(&word, sizeof word, 1, stdin) == 1 ? word : -1;
}

static c2d_array on_host(void *bytes, c2d_array model)
{
    return c2d_wrap(bytes, model.type, model.rows, model.cols, 0, C2D_CPU);
}

static c2d_offsets *read_structure(holding *held, int64_t kind, int64_t rows, int64_t spare,
                                   c2d_device device)
{
    int64_t *const offsets = read_bytes((size_t)(rows + 1) * sizeof(int64_t));
    if (kind == JAGGED) {
        C2D_CHECK(c2d_offsets_from_csr(&held->structure, offsets, C2D_INT64, rows, device, NULL));
    } else if (!reserved[kind]) {
        C2D_CHECK(
            c2d_offsets_reserve(&held->structure, rows + spare, offsets[rows] + spare, device));
        reserved[kind] = held->structure;
        if (kind == KEPT) {
            held->kept_offsets = offsets;
            return held->structure;
        }
        C2D_CHECK(c2d_alloc(&held->setting, C2D_INT64, 1, rows + 1, C2D_DENSE, device));
        C2D_CHECK(c2d_copy(held->setting, on_host(offsets, held->setting), NULL));
        /* What an op would see if it did not wait for the real setting. */
        memset(offsets, 0, (size_t)(rows + 1) * sizeof(int64_t));
        C2D_CHECK(c2d_offsets_set_csr(held->structure, offsets, C2D_INT64, rows, NULL));
    }
    free(offsets);
    return kind == JAGGED ? held->structure : reserved[kind];
}

static c2d_array read_strides(void *data, c2d_type type, c2d_device device)
{
    int64_t sizes_and_strides[6];
    for (int k = 0; k < 6; k++)
        sizes_and_strides[k] = read_word();
    return c2d_wrap_strided(data, type, sizes_and_strides, sizes_and_strides + 3, device);
}

static c2d_array read_view(holding *held, c2d_device device)
{
    const int64_t kind = read_word();
    *held = (holding){.same_as = kind == SAME_AS ? read_word() : -1};
    if (kind == SAME_AS)
        return held->memory;
    const c2d_type type = (c2d_type)read_word();
    const int64_t rows = read_word();
    const int64_t cols = read_word();
    const size_t pitch = (size_t)read_word();
    const int64_t lead = read_word();
    held->bytes = (size_t)read_word();
    C2D_CHECK(kind == ALLOCATED ? c2d_alloc(&held->memory, type, rows, cols, C2D_PITCHED, device)
                                : c2d_alloc(&held->memory, C2D_UINT8, 1, (int64_t)held->bytes,
                                            C2D_DENSE, device));
    void *const bytes = read_bytes(held->bytes);
    C2D_CHECK(c2d_copy(held->memory, on_host(bytes, held->memory), NULL));
    free(bytes);
    char *const data = held->memory.data ? (char *)held->memory.data + lead : NULL;
    if (kind == STRIDED)
        return read_strides(data, type, device);
    if (kind < JAGGED)
        return kind == ALLOCATED ? held->memory : c2d_wrap(data, type, rows, cols, pitch, device);
    const bool has_planes = read_word();
    const int64_t planes_cols = has_planes ? read_word() : 0;
    const c2d_offsets *const structure = read_structure(held, kind, rows, cols, device);
    return has_planes ? c2d_wrap_jagged_planes(data, type, structure, planes_cols, pitch)
                      : c2d_wrap_jagged(data, type, structure);
}

static void check_kept_rows(const holding *held)
{
    const c2d_array offsets = c2d_offsets_view(held->structure);
    void *const found = malloc((size_t)offsets.cols * sizeof(int64_t));
    C2D_CHECK(c2d_offsets_sync(held->structure, NULL));
    C2D_CHECK(c2d_copy(on_host(found, offsets), offsets, NULL));
    if (memcmp(found, held->kept_offsets, (size_t)offsets.cols * sizeof(int64_t)) != 0)
        c2d_exit_with(__FILE__, __LINE__, "the filter's offsets are wrong");
    free(found);
    free(held->kept_offsets);
}

static void write_and_release(holding *held)
{
    if (held->same_as >= 0)
        return;
    if (held->kept_offsets)
        check_kept_rows(held);
    void *const bytes = malloc(held->bytes + 1);
    C2D_CHECK(c2d_copy(on_host(bytes, held->memory), held->memory, NULL));
    fwrite(bytes, 1, held->bytes, stdout);
    free(bytes);
    C2D_CHECK(c2d_free(&held->memory));
    C2D_CHECK(c2d_free(&held->setting));
    C2D_CHECK(c2d_offsets_free(held->structure));
}

int main(int argc, char **argv)
{
    static holding holdings[MOST_VIEWS];
    static c2d_array views[MOST_VIEWS];
    c2d_device device = argc == 2 && strcmp(argv[1], "cuda") == 0 ? C2D_CUDA : C2D_CPU;
    if (c2d_resolve_device(&device, device) != C2D_OK) {
        fprintf(stderr, "skipped: %s\n", c2d_last_error());
        return EXIT_SKIPPED;
    }
    for (int64_t op = read_word(); op >= 0; op = read_word()) {
        const int64_t count = read_word();
        if (count > MOST_VIEWS)
            abort();
        for (int k = 0; k < count; k++)
            views[k] = read_view(&holdings[k], device);
        for (int k = 0; k < count; k++)
            if (holdings[k].same_as >= 0)
                views[k] = views[holdings[k].same_as];
        for (int k = 0; k < count; k++) {
            const c2d_array setting = holdings[k].setting;
            if (setting.data)
                C2D_CHECK(c2d_offsets_set_csr(holdings[k].structure, setting.data, C2D_INT64,
                                              setting.cols - 1, NULL));
        }
        C2D_CHECK(call_op(op, views));
        for (int k = 0; k < count; k++)
            write_and_release(&holdings[k]);
        reserved[RESERVED] = reserved[KEPT] = NULL;
        fwrite(&op, sizeof op, 1, stdout);
        fflush(stdout);
    }
    return 0;
}
