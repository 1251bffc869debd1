#include "approvals.h"

#include "error.h"
#include "view.h"

enum { SLOT_BITS = 6 };

typedef struct approval {
    uint64_t fingerprint;
    const c2d_op *op;
    c2d_device device;
} approval;

static uint64_t mix(uint64_t a, uint64_t b)
{
    __extension__ const unsigned __int128 product =
        (unsigned __int128)(a ^ 0xd6e8feb86659fd93) * (b ^ 0x9e3779b97f4a7c15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Of every field that the checks of a rectangle look at. */
static uint64_t fingerprint_of(const c2d_array *view)
{
    const uint64_t zeros = (uintptr_t)view->offsets | c2d_reserved_bits(view);
    const uint64_t kind = (uint64_t)(uint32_t)view->type << 32 | (uint32_t)view->device;
    return mix(mix(mix((uintptr_t)view->data, view->pitch), mix(kind, zeros)),
               mix(mix((uint64_t)view->rows, (uint64_t)view->cols), mix(view->flags, view->seal)));
}

c2d_status c2d_bind_or_recall(c2d_binding *binding, const c2d_op *op, const void *arrays)
{
    static _Thread_local approval approvals[1 << SLOT_BITS];

    if (!arrays)
        return c2d_bind(binding, op, arrays);
    uint64_t fingerprint = (uintptr_t)op;
    for (int index = 0; index < op->operand_count; index++) {
        const c2d_array *const view = c2d_field_of(op->operands[index].array, arrays);
        if (view->structure) /* it may be freed, and another made at the same address */
            return c2d_bind(binding, op, arrays);
        binding->arrays[index] = *view;
        fingerprint = mix(fingerprint, fingerprint_of(view));
    }
    approval *const slot = &approvals[fingerprint >> (64 - SLOT_BITS)];
    if (slot->fingerprint != fingerprint || slot->op != op) {
        C2D_TRY(c2d_bind(binding, op, arrays));
        *slot = (approval){fingerprint, op, binding->device};
    }
    binding->op = op;
    binding->device = slot->device;
    return C2D_OK;
}
