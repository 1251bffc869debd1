/* Repeats a call from Python whose signature the module has seen. python/module_runtime/quick.py
 * makes the tuples that this reads, and says what is in them. */
#include "cuda2d/call/python.h"

#include <stdlib.h>

#include "array/extent.h"
#include "python/signatures.h"

enum { DESCRIBERS, RECIPES, PARAM_RANGES, HANDLE_OF, REQUIRES_GRAD, IS_NEG }; /* of the state */
enum {
    FUNCTION,
    STRUCT,
    FIELDS,
    GUARDS,
    MAKERS,
    WRITTEN,
    NOTE_WRITTEN,
    FIND_STREAM,
    CHECK
};                          /* of a recipe */
enum { MOST_PARAMS = 256 }; /* as in the generator */
#define LEGACY_STREAM ((c2d_stream)1)

typedef struct param_range {
    enum { NOT_PLAIN, REAL, INTEGER, BOOLEAN } kind;
    double low, high; /* which are outside */
} param_range;

typedef struct call {
    PyObject *state, *arrays, *recipe;
    ptrdiff_t count; /* of the arrays */
    c2d_signer signer;
    void *addresses[C2D_MAX_OPERANDS];
    c2d_param_value params[MOST_PARAMS];
} call;

static PyObject *item(PyObject *tuple, ptrdiff_t nth) { return PyTuple_GetItem(tuple, nth); }

/* ---- Whether it can be repeated. These may have raised if they return false. ---- */

static bool take_param(PyObject *given, param_range range, c2d_param_value *value)
{
    PyObject *const type = c2d_type_of(given);
    if (range.kind == REAL && (type == &PyFloat_Type || type == &PyLong_Type))
        value->real = PyFloat_AsDouble(given);
    else if ((range.kind == INTEGER && type == &PyLong_Type) ||
             (range.kind == BOOLEAN && type == &PyBool_Type))
        value->integer = PyLong_AsLongLong(given);
    else
        return false;
    const double number = range.kind == REAL ? value->real : (double)value->integer;
    return range.low < number && number < range.high && !PyErr_Occurred();
}

static bool take_params(call *own, PyObject *params)
{
    const bool are_packed = c2d_type_of(params) == &PyBytes_Type;
    const ptrdiff_t count = are_packed ? PyBytes_Size(params) / (ptrdiff_t)sizeof(c2d_param_value)
                                       : PyTuple_Size(params);
    if (count > MOST_PARAMS)
        return false;
    if (are_packed)
        memcpy(own->params, PyBytes_AsString(params), (size_t)PyBytes_Size(params));
    for (ptrdiff_t k = 0; !are_packed && k < count; k++) {
        param_range range;
        memcpy(&range, PyBytes_AsString(item(own->state, PARAM_RANGES)) + (size_t)k * sizeof range,
               sizeof range);
        if (!take_param(item(params, k), range, &own->params[k]))
            return false;
    }
    return true;
}

static bool sign_arrays(call *own)
{
    own->signer.bytes[own->signer.length++] = (char)(own->signer.stream == Py_None);
    for (ptrdiff_t k = 0; k < own->count; k++)
        if (!c2d_sign(&own->signer, item(own->arrays, k), &own->addresses[k]))
            return false;
    return true;
}

static bool passes_guards(PyObject *guards)
{
    for (ptrdiff_t k = 0, count = PyTuple_Size(guards); k < count; k++)
        if (c2d_truth_of(PyObject_CallNoArgs(item(guards, k))))
            return false;
    return true;
}

/* ---- The call. These have raised if they return false or NULL. ---- */

/* A tuple of them. */
static PyObject *make_targets(call *own)
{
    PyObject *const makers = item(own->recipe, MAKERS);
    const ptrdiff_t count = PyTuple_Size(makers);
    PyObject *const all = PyTuple_New(count);
    for (ptrdiff_t k = 0; all && k < count; k++) {
        PyObject *const maker = item(makers, k);
        PyObject *const made = PyObject_CallNoArgs(item(maker, 1));
        if (!made || PyTuple_SetItem(all, k, made) ||
            !c2d_locate(&own->signer, made, &own->addresses[PyLong_AsLongLong(item(maker, 0))])) {
            Py_DecRef(all);
            return NULL;
        }
    }
    return all;
}

static bool note_written(const call *own)
{
    PyObject *const places = item(own->recipe, WRITTEN);
    const ptrdiff_t count = PyTuple_Size(places);
    if (!count)
        return true;
    PyObject *const written = PyTuple_New(count);
    for (ptrdiff_t k = 0; written && k < count; k++) {
        PyObject *array = item(own->arrays, PyLong_AsLongLong(item(places, k)));
        array = c2d_type_of(array) == &PyTuple_Type ? item(array, 0) : array;
        Py_IncRef(array);
        PyTuple_SetItem(written, k, array);
    }
    const bool is_noted = written && c2d_truth_of(PyObject_CallFunctionObjArgs(
                                         item(own->recipe, NOTE_WRITTEN), written, NULL)) >= 0;
    Py_DecRef(written);
    return is_noted;
}

static bool find_stream(const call *own, c2d_stream *stream)
{
    PyObject *const given = own->signer.stream, *const finder = item(own->recipe, FIND_STREAM);
    if (given == Py_None && finder == Py_None)
        return true;
    PyObject *const handle =
        given == Py_None ? PyObject_CallNoArgs(finder)
                         : PyObject_CallFunctionObjArgs(item(own->state, HANDLE_OF), given, NULL);
    *stream = handle ? PyLong_AsVoidPtr(handle) : NULL;
    if (!*stream && given == Py_None)
        *stream = LEGACY_STREAM; /* by the name that the slow way gives it */
    Py_DecRef(handle);
    return !PyErr_Occurred();
}

static bool run(const call *own)
{
    c2d_stream stream = NULL;
    if (!find_stream(own, &stream) || !note_written(own))
        return false;
    PyObject *const blank = item(own->recipe, STRUCT);
    char *const arrays = malloc((size_t)PyBytes_Size(blank));
    if (!arrays)
        return PyErr_NoMemory();
    memcpy(arrays, PyBytes_AsString(blank), (size_t)PyBytes_Size(blank));
    const char *const fields = PyBytes_AsString(item(own->recipe, FIELDS));
    for (ptrdiff_t k = 0; k < own->count; k++) {
        int64_t field = 0;
        memcpy(&field, fields + (size_t)k * sizeof field, sizeof field);
        c2d_array *const view = (c2d_array *)(arrays + field);
        view->data = own->addresses[k];
        c2d_seal(view); /* the signature has its device, so CUDA need not be asked */
    }
    c2d_packed_op *const op =
        __extension__(c2d_packed_op *) PyLong_AsVoidPtr(item(own->recipe, FUNCTION));
    void *const thread = PyEval_SaveThread();
    const c2d_status status = op(arrays, own->params, stream);
    PyEval_RestoreThread(thread);
    free(arrays);
    if (status == C2D_OK)
        return true;
    PyObject *const number = PyLong_FromLong(status);
    Py_DecRef(PyObject_CallFunctionObjArgs(item(own->recipe, CHECK), number, NULL));
    Py_DecRef(number);
    return false;
}

static PyObject *call_quickly(PyObject *state, PyObject *const *arguments, ptrdiff_t count)
{
    (void)count; /* they are the arrays, the params and the stream */
    char bytes[C2D_LONGEST_SIGNATURE];
    call own; /* not zeroed, since it is large */
    own.state = state;
    own.arrays = arguments[0];
    own.count = PyTuple_Size(own.arrays);
    own.signer = (c2d_signer){item(state, DESCRIBERS), item(state, REQUIRES_GRAD),
                              item(state, IS_NEG), arguments[2], .bytes = bytes};
    const bool has_signature = take_params(&own, arguments[1]) && sign_arrays(&own);
    if (!has_signature)
        PyErr_Clear(); /* the module's slow way says what is wrong */
    PyObject *const signature =
        PyBytes_FromStringAndSize(bytes, has_signature ? (ptrdiff_t)own.signer.length : 0);
    if (!signature)
        return NULL;
    own.recipe = PyObject_GetItem(item(state, RECIPES), signature);
    if (!own.recipe || !passes_guards(item(own.recipe, GUARDS))) {
        PyErr_Clear();
        Py_DecRef(own.recipe);
        return signature;
    }
    Py_DecRef(signature);
    PyObject *const made = make_targets(&own);
    const bool has_run = made && run(&own);
    Py_DecRef(own.recipe);
    if (!has_run)
        Py_DecRef(made);
    return has_run ? made : NULL;
}

void *c2d_make_quick_caller(void *state)
{
    static PyMethodDef method = {"call_quickly", call_quickly, METH_FASTCALL, NULL};
    return PyCFunction_NewEx(&method, state, NULL);
}
