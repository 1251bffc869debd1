#include "python/signatures.h"

#include <stdint.h>
#include <string.h>

/* DLPack's DLTensor. */
typedef struct dl_tensor {
    char *data;
    struct {
        int32_t device_type, device_id, rank;
        uint32_t type;
    } form;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} dl_tensor;

typedef int dl_describer(void *array, dl_tensor *tensor);

static bool add(c2d_signer *signer, const void *bytes, size_t count)
{
    if (count > C2D_LONGEST_SIGNATURE - signer->length)
        return false;
    if (count)
        memcpy(signer->bytes + signer->length, bytes, count);
    signer->length += count;
    return true;
}

static bool sign_buffer(c2d_signer *signer, PyObject *array, void **address)
{
    Py_buffer buffer;
    if (PyObject_GetBuffer(array, &buffer, PyBUF_RECORDS_RO))
        return false;
    const int form[] = {buffer.readonly, buffer.ndim};
    const size_t bytes = (size_t)buffer.ndim * sizeof *buffer.shape;
    const bool fits = add(signer, form, sizeof form) &&
                      add(signer, buffer.format, strlen(buffer.format) + 1) &&
                      add(signer, buffer.shape, bytes) && add(signer, buffer.strides, bytes);
    *address = buffer.buf;
    PyBuffer_Release(&buffer);
    return fits;
}

static bool describe(dl_tensor *tensor, PyObject *array, void *describer, void **address)
{
    if ((__extension__(dl_describer *) describer)(array, tensor))
        return false;
    *address = tensor->data ? tensor->data + tensor->byte_offset : NULL;
    return !tensor->form.rank || tensor->strides;
}

static bool sign_tensor(c2d_signer *signer, PyObject *array, void *describer, void **address)
{
    const int needs_gradient = c2d_truth_of(PyObject_GetAttr(array, signer->requires_grad));
    dl_tensor tensor;
    if (needs_gradient < 0 ||
        c2d_truth_of(PyObject_VectorcallMethod(signer->is_neg, &array, 1, NULL)) ||
        !describe(&tensor, array, describer, address))
        return false;
    const size_t bytes = (size_t)tensor.form.rank * sizeof *tensor.shape;
    return add(signer, &needs_gradient, sizeof needs_gradient) &&
           add(signer, &tensor.form, sizeof tensor.form) && add(signer, tensor.shape, bytes) &&
           add(signer, tensor.strides, bytes);
}

static bool sign_by_function(c2d_signer *signer, PyObject *array, PyObject *describer,
                             void **address)
{
    PyObject *const said = PyObject_CallFunctionObjArgs(describer, array, signer->stream, NULL);
    const ptrdiff_t rest = said ? PyBytes_Size(said) - (ptrdiff_t)sizeof *address : -1;
    const bool fits = rest >= 0 && add(signer, &rest, sizeof rest) &&
                      add(signer, PyBytes_AsString(said) + sizeof *address, (size_t)rest);
    if (fits)
        memcpy(address, PyBytes_AsString(said), sizeof *address);
    Py_DecRef(said);
    return fits;
}

static bool sign_one(c2d_signer *signer, PyObject *array, void **address)
{
    PyObject *const type = c2d_type_of(array);
    PyObject *const describer = PyDict_GetItem(signer->describers, type);
    if (!describer || !add(signer, &type, sizeof type))
        return false;
    return describer == Py_None ? sign_buffer(signer, array, address)
           : c2d_type_of(describer) == &PyLong_Type
               ? sign_tensor(signer, array, PyLong_AsVoidPtr(describer), address)
               : sign_by_function(signer, array, describer, address);
}

bool c2d_sign(c2d_signer *signer, PyObject *array, void **address)
{
    PyObject *const type = c2d_type_of(array);
    if (array == Py_None)
        return add(signer, &type, sizeof type);
    if (type != &PyTuple_Type)
        return sign_one(signer, array, address);
    void *offsets = NULL;
    return PyTuple_Size(array) == 2 && add(signer, &type, sizeof type) &&
           sign_one(signer, PyTuple_GetItem(array, 0), address) &&
           sign_one(signer, PyTuple_GetItem(array, 1), &offsets);
}

bool c2d_locate(c2d_signer *signer, PyObject *array, void **address)
{
    PyObject *const describer = PyDict_GetItem(signer->describers, c2d_type_of(array));
    dl_tensor tensor;
    signer->length = 0;
    return describer && c2d_type_of(describer) == &PyLong_Type
               ? describe(&tensor, array, PyLong_AsVoidPtr(describer), address)
               : sign_one(signer, array, address);
}
