
#include <stdlib.h>

#include "array/view.h"
#include "base/error.h"
#include "rows/offsets.h"
#include "selftest/fixture.h"
#include "spec/fields.h"
#include "spec/sizes.h"

enum { MARGIN = 19 }; /* elements: more than a pack */

/* Small values, since they may become indices or loop bounds. Reals have few bits, so that their
 * sums come out the same in any order. */
static void write_scalar(char *target, c2d_type type, uint64_t random)
{
    const float real = (float)(random % 31 + 1) / 8;
    const double wide_real = real;
    const uint16_t narrow = type == C2D_FLOAT16       ? c2d_f32_to_f16(real)
                            : type == C2D_BFLOAT16    ? c2d_f32_to_bf16(real)
                            : type == C2D_FLOAT8_E4M3 ? c2d_f32_to_e4m3(real)
                                                      : c2d_f32_to_e5m2(real);
    const bool is_signed = type >= C2D_INT8 && type <= C2D_INT64;
    const int64_t integer = type == C2D_BOOL ? (int64_t)(random & 1)
                            : is_signed      ? (int64_t)(random % 128) - 28
                                             : (int64_t)(random % 256);
    const void *const source = type == C2D_FLOAT64   ? (const void *)&wide_real
                               : type == C2D_FLOAT32 ? (const void *)&real
                               : type >= C2D_FLOAT16 ? (const void *)&narrow
                                                     : (const void *)&integer;
    memcpy(target, source, c2d_type_size(type)); /* CUDA's hosts are little-endian */
}

static c2d_status fill(c2d_array memory, uint64_t seed, bool flips)
{
    c2d_array host;
    C2D_TRY(c2d_alloc_planes(&host, memory.type, c2d_plane_count(memory), memory.rows, memory.cols,
                             C2D_DENSE, C2D_CPU));
    const c2d_type scalar = c2d_scalar_type(memory.type);
    const int64_t bytes = c2d_span(&host);
    for (int64_t at = 0; at < bytes; at += (int64_t)c2d_type_size(scalar))
        write_scalar((char *)host.data + at, scalar, c2d_mix(c2d_mix(seed, (uint64_t)at), 0));
    for (int64_t at = 0; flips && at < bytes; at++)
        ((unsigned char *)host.data)[at] ^= UINT8_MAX;
    const c2d_status status = c2d_copy(memory, host, NULL);
    c2d_free(&host);
    return status;
}

static c2d_status make_structure(c2d_offsets **structure, const c2d_size *cols, int64_t rows,
                                 const c2d_trial *trial, int64_t lead, c2d_device device)
{
    int64_t *offsets;
    C2D_TRY(c2d_host_alloc(&offsets, rows + 1, sizeof *offsets));
    offsets[0] = lead;
    for (int64_t row = 0; row < rows; row++)
        offsets[row + 1] = offsets[row] + c2d_trial_row_length(cols, trial, row, rows);
    const bool is_reserved = trial->placement == C2D_PACKED && cols->kind == C2D_SIZE_NAMED_LENGTHS;
    c2d_status status =
        is_reserved ? c2d_offsets_reserve(structure, rows + 2, offsets[rows] + MARGIN, device)
                    : c2d_offsets_from_csr(structure, offsets, C2D_INT64, rows, device, NULL);
    if (is_reserved && status == C2D_OK)
        status = c2d_offsets_set_csr(*structure, offsets, C2D_INT64, rows, NULL);
    free(offsets);
    return status;
}

static c2d_status make_jagged(c2d_fixture *fixture, int index, int64_t rows, const c2d_trial *trial,
                              int64_t lead, c2d_device device)
{
    c2d_tested_array *const tested = &fixture->operands[index];
    const c2d_operand *const operands = fixture->op->operands;
    const c2d_declaration *const declared = operands[index].array;
    const c2d_offsets *structure = NULL;
    for (int earlier = 0; earlier < index; earlier++)
        if (c2d_lengths_of(operands[earlier].array) == c2d_lengths_of(declared) &&
            fixture->operands[earlier].view.structure->is_reserved)
            structure = fixture->operands[earlier].view.structure;
    if (!structure && operands[index].use & C2D_COLLECTS)
        C2D_TRY(c2d_offsets_reserve(
            &tested->structure, rows,
            (int64_t)c2d_trial_elements(&operands[index], fixture->op, trial), device));
    else if (!structure)
        C2D_TRY(make_structure(&tested->structure, c2d_lengths_of(declared), rows, trial, lead,
                               device));
    structure = structure ? structure : tested->structure;
    const int64_t items = c2d_items_indexed(structure);
    if (!declared->planes) {
        C2D_TRY(c2d_alloc(&tested->memory, declared->type, 1, items + MARGIN, C2D_DENSE, device));
        tested->view = c2d_wrap_jagged(tested->memory.data, declared->type, structure);
        return C2D_OK;
    }
    const int64_t cols = c2d_size_in_trial(declared->cols, fixture->op, trial);
    const int64_t width = cols + (trial->placement == C2D_IN_WINDOWS ? lead : 0);
    C2D_TRY(
        c2d_alloc(&tested->memory, declared->type, 1, items * width + MARGIN, C2D_DENSE, device));
    tested->view = c2d_wrap_jagged_planes(tested->memory.data, declared->type, structure, cols,
                                          (size_t)width * c2d_type_size(declared->type));
    return C2D_OK;
}

/* Lays the planes, rows and cols out in one row of memory, with gaps between them. */
static c2d_status make_strided(c2d_tested_array *tested, c2d_type type, const int64_t *sizes,
                               bool is_turned, int64_t lead, c2d_device device)
{
    const int64_t bytes = (int64_t)c2d_type_size(type);
    const int inner = is_turned ? 1 : 2;
    const int outer = is_turned ? 2 : 1;
    int64_t strides[3];
    strides[inner] = bytes;
    strides[outer] = (sizes[inner] + lead % 3) * bytes;
    strides[0] = sizes[outer] * strides[outer] + lead % 2 * bytes;
    C2D_TRY(c2d_alloc(&tested->memory, type, 1, sizes[0] * strides[0] / bytes + MARGIN, C2D_DENSE,
                      device));
    char *first = (char *)tested->memory.data + lead * bytes;
    for (int k = 0; k < 2 && !is_turned && sizes[0] && sizes[1]; k++) {
        first += (sizes[k] - 1) * strides[k];
        strides[k] = -strides[k];
    }
    tested->view = c2d_wrap_strided(first, type, sizes, strides, device);
    return C2D_OK;
}

static c2d_status make_array(c2d_fixture *fixture, int index, const c2d_trial *trial,
                             c2d_device device)
{
    const c2d_tested_op *const op = fixture->op;
    c2d_tested_array *const tested = &fixture->operands[index];
    const c2d_declaration *const declared = op->operands[index].array;
    const c2d_type type = declared->type;
    const int64_t lead = trial->placement == C2D_AS_ALLOCATED ? 0 : 1 + 5 * index % (MARGIN - 1);
    if (c2d_is_lengths(c2d_lengths_of(declared)))
        return make_jagged(fixture, index,
                           c2d_size_in_trial(c2d_owner_of_lengths(declared), op, trial), trial,
                           lead, device);

    const int64_t planes = c2d_size_in_trial(declared->planes, op, trial);
    const int64_t rows = c2d_size_in_trial(declared->rows, op, trial);
    const int64_t cols = c2d_size_in_trial(declared->cols, op, trial);
    if (trial->placement >= C2D_BOTTOM_UP)
        return make_strided(tested, type, (int64_t[]){planes, rows, cols},
                            trial->placement == C2D_TURNED && index % 3 != 1, lead, device);
    if (trial->placement == C2D_IN_WINDOWS) {
        C2D_TRY(c2d_alloc_planes(&tested->memory, type, planes, rows + 2, cols + MARGIN,
                                 C2D_PITCHED, device));
        return c2d_window(&tested->view, tested->memory, 1, lead, rows, cols);
    }
    if (trial->placement == C2D_PACKED) {
        C2D_TRY(
            c2d_alloc(&tested->memory, type, 1, planes * rows * cols + MARGIN, C2D_DENSE, device));
        tested->view =
            c2d_wrap_planes((char *)tested->memory.data + (size_t)lead * c2d_type_size(type), type,
                            planes, rows, cols, 0, 0, device);
        return C2D_OK;
    }
    C2D_TRY(c2d_alloc_planes(&tested->memory, type, planes, rows, cols,
                             declared->storage == C2D_STORE_PITCHED ? C2D_PITCHED : C2D_DENSE,
                             device));
    tested->view = tested->memory;
    return C2D_OK;
}

c2d_status c2d_fixture_make(c2d_fixture *fixture, const c2d_spec *spec, const c2d_tested_op *op,
                            const c2d_trial *trial, c2d_device device)
{
    *fixture = (c2d_fixture){.op = op};
    C2D_TRY(c2d_host_alloc(&fixture->arrays, 1, spec->arrays_bytes));
    for (int index = 0; index < op->operand_count; index++) {
        c2d_tested_array *const tested = &fixture->operands[index];
        C2D_TRY(make_array(fixture, index, trial, device));
        C2D_TRY(fill(tested->memory, (uint64_t)index + 1,
                     trial->flips_varying && op->operands[index].use & C2D_VARIES));
        *c2d_field_of(op->operands[index].array, fixture->arrays) = tested->view;
    }
    return C2D_OK;
}

void c2d_fixture_release(c2d_fixture *fixture)
{
    for (int index = 0; index < C2D_MAX_OPERANDS; index++) {
        c2d_free(&fixture->operands[index].memory);
        c2d_offsets_free(fixture->operands[index].structure);
    }
    free(fixture->arrays);
}

c2d_status c2d_fetch(c2d_array *copy, c2d_array view)
{
    if (view.structure) {
        c2d_row_facts facts;
        C2D_TRY(c2d_await_rows(view.structure, &facts, NULL));
        view = c2d_values_of(&view, &facts.counts);
    }
    C2D_TRY(c2d_alloc_planes(copy, view.type, c2d_plane_count(view), view.rows, view.cols,
                             C2D_DENSE, C2D_CPU));
    return c2d_copy(*copy, view, NULL);
}
