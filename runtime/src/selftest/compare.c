/* One trial of one op: nothing outside its outputs changes, and both devices agree. */
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>

#include "array/view.h"
#include "base/error.h"
#include "rows/offsets.h"
#include "selftest/fixture.h"

static double scalar_value(const char *scalar, c2d_type type)
{
    union {
        uint8_t byte;
        uint16_t half;
        float single;
        double wide;
        uint64_t integer;
    } bits = {.integer = 0};
    const size_t bytes = c2d_type_size(type);
    memcpy(&bits, scalar, bytes);
    switch (type) {
    case C2D_FLOAT16:
        return c2d_f16_to_f32(bits.half);
    case C2D_BFLOAT16:
        return c2d_bf16_to_f32(bits.half);
    case C2D_FLOAT8_E4M3:
        return c2d_e4m3_to_f32(bits.byte);
    case C2D_FLOAT8_E5M2:
        return c2d_e5m2_to_f32(bits.byte);
    case C2D_FLOAT32:
        return bits.single;
    case C2D_FLOAT64:
        return bits.wide;
    default: {
        const uint64_t unused_bits = 64 - 8 * bytes;
        const bool is_signed = type >= C2D_INT8 && type <= C2D_INT64;
        return is_signed ? (double)c2d_shr_i64(c2d_shl_i64((int64_t)bits.integer, unused_bits),
                                               unused_bits)
                         : (double)bits.integer;
    }
    }
}

/* An integer may land on the other side of a rounding. Reals are held to their own precision,
 * or to that of the GPU's approximations, against the array's largest value. */
static double tolerance(const c2d_array *expected)
{
    const c2d_type type = c2d_scalar_type(expected->type);
    if (type < C2D_FLOAT16)
        return type == C2D_BOOL ? 0 : 1;
    double largest = 0;
    for (int64_t at = 0; at < c2d_span(expected); at += (int64_t)c2d_type_size(type)) {
        const double value = fabs(scalar_value((const char *)expected->data + at, type));
        largest = isfinite(value) && value > largest ? value : largest;
    }
    return largest * (type >= C2D_FLOAT8_E4M3 ? 0x1p-2
                      : type == C2D_BFLOAT16  ? 0x1p-7
                      : type == C2D_FLOAT64   ? 0x1p-16
                                              : 0x1p-9);
}

/* Each operand's values before and after one run. */
typedef struct snapshots {
    c2d_array before[C2D_MAX_OPERANDS], after[C2D_MAX_OPERANDS];
    c2d_array kept_offsets; /* of a filter */
} snapshots;

typedef enum run_kind { ON_CPU, ON_GPU, ROUNDING_UP, ROUNDING_DOWN, FLIPPED, RUN_KINDS } run_kind;

/* Where terms cancel, a result is rounding noise, and its size says nothing of its error. How far
 * it moves when the CPU rounds the other way does. */
static double noise_at(const snapshots *runs, int index, int64_t at, c2d_type type)
{
    enum { MARGIN = 16 };
    const char *const nearest = runs[ON_CPU].after[index].data;
    double noise = 0;
    for (int kind = ROUNDING_UP; kind <= ROUNDING_DOWN && runs[kind].after[index].data; kind++)
        noise += fabs(scalar_value((const char *)runs[kind].after[index].data + at, type) -
                      scalar_value(nearest + at, type));
    return type >= C2D_FLOAT16 ? MARGIN * noise : noise;
}

/* Where the order of stores decides the value, only their places can be compared. A scalar that no
 * store has replaced still differs when the target starts with other bits. */
static bool may_vary(const snapshots *runs, const c2d_operand *operand, int index, int64_t at,
                     size_t bytes)
{
    if (!(operand->use & C2D_VARIES))
        return false;
    const unsigned char *const plain = (const unsigned char *)runs[ON_CPU].after[index].data + at;
    const unsigned char *const flipped =
        (const unsigned char *)runs[FLIPPED].after[index].data + at;
    bool is_untouched = true;
    for (size_t k = 0; k < bytes; k++)
        is_untouched &= (plain[k] ^ flipped[k]) == UINT8_MAX;
    return !is_untouched;
}

/* A product may overflow in one grouping, and only come near that in another. */
static bool are_both_huge(double a, double b, c2d_type type)
{
    const double huge = type == C2D_FLOAT64 ? 0x1p1000 : 0x1p110;
    return (isinf(a) || isinf(b)) && a * b > 0 && fmin(fabs(a), fabs(b)) > huge;
}

static c2d_status report_difference(const c2d_array *found, const char *name, int64_t element,
                                    double on_gpu, double on_cpu)
{
    const int64_t row = element / found->cols;
    char plane[32] = "";
    if (c2d_planes_in(found) > 1)
        snprintf(plane, sizeof plane, "[%" PRId64 "]", row / found->rows);
    return C2D_FAIL(C2D_ERROR_CUDA,
                    "%s%s[%" PRId64 "][%" PRId64 "] is %.17g on the GPU, but %.17g on the CPU",
                    name, plane, row % found->rows, element % found->cols, on_gpu, on_cpu);
}

static c2d_status compare_values(const snapshots *runs, const c2d_tested_op *op, int index)
{
    const c2d_array *const found = &runs[ON_GPU].after[index];
    const c2d_array *const expected = &runs[ON_CPU].after[index];
    const char *const name = op->operands[index].array->name;
    const c2d_type type = c2d_scalar_type(found->type);
    const int64_t scalar_bytes = (int64_t)c2d_type_size(type);
    const int64_t bytes = c2d_span(found);
    const double allowed = op->is_inexact ? tolerance(expected) : -1;
    for (int64_t at = 0; found->data && expected->data && at < bytes; at += scalar_bytes) {
        const char *const left = (const char *)found->data + at;
        const char *const right = (const char *)expected->data + at;
        if (memcmp(left, right, (size_t)scalar_bytes) == 0 ||
            may_vary(runs, &op->operands[index], index, at, (size_t)scalar_bytes))
            continue;
        const double a = scalar_value(left, type);
        const double b = scalar_value(right, type);
        const int64_t element = at / (int64_t)c2d_type_size(found->type);
        if (!(isnan(a) && isnan(b)) && !(op->is_inexact && are_both_huge(a, b, type)) &&
            !(fabs(a - b) <= allowed + noise_at(runs, index, at, type)))
            return report_difference(found, name, element, a, b);
    }
    return C2D_OK;
}

/* Puts back the view's elements in a dense copy of the memory that it lies in. */
static void restore_view(const c2d_array *after, const c2d_array *before, const c2d_array *memory,
                         const c2d_array *view)
{
    const c2d_box box = c2d_box_of(view);
    const int64_t pitch = (int64_t)memory->pitch;
    for (int64_t row = 0; !c2d_is_empty(view) && row < box.sizes[0] * box.sizes[1]; row++) {
        const int64_t first =
            C2D_PLANE_ROW(char, *view, row / view->rows, row % view->rows) - (char *)memory->data;
        const int64_t start = first / pitch * c2d_row_bytes(memory) + first % pitch;
        for (int64_t at = start, col = 0; col < view->cols; col++, at += box.strides[2])
            memcpy((char *)after->data + at, (char *)before->data + at, c2d_type_size(view->type));
    }
}

static c2d_status check_untouched(const c2d_array *before, const c2d_array *after,
                                  const c2d_tested_array *tested, const c2d_operand *operand)
{
    const bool is_output = operand->use & C2D_STORES;
    c2d_array view = tested->view;
    if (view.structure) {
        c2d_row_facts facts;
        C2D_TRY(c2d_await_rows(view.structure, &facts, NULL));
        view = c2d_values_of(&view, &facts.counts);
    }
    if (is_output)
        restore_view(after, before, &tested->memory, &view);
    if (before->data && memcmp(before->data, after->data, (size_t)c2d_span(before)) != 0)
        return C2D_FAIL(C2D_ERROR_CUDA, "a byte %s '%s' was changed on %s",
                        is_output ? "outside" : "of the input", operand->array->name,
                        c2d_describe_device(tested->memory.device));
    return C2D_OK;
}

static c2d_status run_guarded(const c2d_fixture *fixture, snapshots *taken)
{
    const c2d_tested_op *const op = fixture->op;
    for (int index = 0; index < op->operand_count; index++)
        C2D_TRY(c2d_fetch(&taken->before[index], fixture->operands[index].memory));
    C2D_TRY(op->call(fixture->arrays, NULL));
    for (int index = 0; index < op->operand_count; index++) {
        C2D_TRY(c2d_fetch(&taken->after[index], fixture->operands[index].memory));
        C2D_TRY(check_untouched(&taken->before[index], &taken->after[index],
                                &fixture->operands[index], &op->operands[index]));
        c2d_free(&taken->after[index]);
        C2D_TRY(c2d_fetch(&taken->after[index], fixture->operands[index].view));
        if (op->operands[index].use & C2D_COLLECTS && !taken->kept_offsets.data)
            C2D_TRY(c2d_fetch(&taken->kept_offsets,
                              c2d_offsets_view(fixture->operands[index].view.structure)));
    }
    return C2D_OK;
}

/* Leaves each operand's final values in taken->after. */
static c2d_status run_on(c2d_device device, const c2d_spec *spec, const c2d_tested_op *op,
                         const c2d_trial *trial, snapshots *taken)
{
    c2d_fixture fixture;
    c2d_status status = c2d_fixture_make(&fixture, spec, op, trial, device);
    if (status == C2D_OK)
        status = run_guarded(&fixture, taken);
    c2d_fixture_release(&fixture);
    return status;
}

typedef struct directed_run {
    const c2d_spec *spec;
    const c2d_tested_op *op;
    const c2d_trial *trial;
    snapshots *taken;
    int rounding;
} directed_run;

/* On a new thread, since threads that OpenMP has already made keep their own rounding. */
static void *run_directed(void *argument)
{
    const directed_run *const run = argument;
    fesetround(run->rounding);
    run_on(C2D_CPU, run->spec, run->op, run->trial, run->taken);
    return NULL;
}

static c2d_status compare_runs(const snapshots *runs, const c2d_tested_op *op)
{
    const int64_t *const found = runs[ON_GPU].kept_offsets.data;
    const int64_t *const expected = runs[ON_CPU].kept_offsets.data;
    for (int64_t row = 1; found && expected && row < runs[ON_CPU].kept_offsets.cols; row++) {
        if (found[row] == expected[row])
            continue;
        /* A rounding may decide whether an element passes, and the later ones then move. */
        const int64_t last = runs[ON_CPU].kept_offsets.cols - 1;
        if (op->is_inexact &&
            c2d_distance(found[last], expected[last]) <= 1 + (uint64_t)expected[last] / 100)
            return C2D_OK;
        return C2D_FAIL(C2D_ERROR_CUDA,
                        "the kept row %" PRId64 " ends at %" PRId64 " on the GPU, but at %" PRId64
                        " on the CPU",
                        row - 1, found[row], expected[row]);
    }
    for (int index = 0; index < op->operand_count; index++)
        C2D_TRY(compare_values(runs, op, index));
    return C2D_OK;
}

static c2d_status run_and_compare(const c2d_spec *spec, const c2d_tested_op *op,
                                  const c2d_trial *trial, c2d_device device, snapshots *runs)
{
    C2D_TRY(run_on(C2D_CPU, spec, op, trial, &runs[ON_CPU]));
    if (device == C2D_CPU)
        return C2D_OK;
    C2D_TRY(run_on(C2D_CUDA, spec, op, trial, &runs[ON_GPU]));
    c2d_trial flipped = *trial;
    for (int index = 0; index < op->operand_count; index++)
        flipped.flips_varying |= (op->operands[index].use & C2D_VARIES) != 0;
    if (flipped.flips_varying)
        C2D_TRY(run_on(C2D_CPU, spec, op, &flipped, &runs[FLIPPED]));
    const c2d_status status = compare_runs(runs, op);
    if (status == C2D_OK || !op->is_inexact)
        return status;
    for (int kind = ROUNDING_UP; kind <= ROUNDING_DOWN; kind++) {
        directed_run run = {spec, op, trial, &runs[kind],
                            kind == ROUNDING_UP ? FE_UPWARD : FE_DOWNWARD};
        pthread_t thread;
        if (pthread_create(&thread, NULL, run_directed, &run) == 0)
            pthread_join(thread, NULL);
    }
    return compare_runs(runs, op);
}

c2d_status c2d_compare_op(const c2d_spec *spec, const c2d_tested_op *op, const c2d_trial *trial,
                          c2d_device device)
{
    snapshots runs[RUN_KINDS] = {0};
    const c2d_status status = run_and_compare(spec, op, trial, device, runs);
    for (int kind = 0; kind < RUN_KINDS; kind++) {
        c2d_free(&runs[kind].kept_offsets);
        for (int index = 0; index < op->operand_count; index++) {
            c2d_free(&runs[kind].before[index]);
            c2d_free(&runs[kind].after[index]);
        }
    }
    return status;
}
