/* The part of CPython's stable ABI that quick calls use. It is declared here, and weakly, so that
 * the runtime builds without Python's headers, and a module's library also loads without Python. */
#ifndef C2D_SRC_PYTHON_STABLE_ABI_H
#define C2D_SRC_PYTHON_STABLE_ABI_H

#include <stddef.h>

typedef struct PyObject {
    char opaque;
} PyObject;

typedef struct Py_buffer {
    void *buf;
    PyObject *obj;
    ptrdiff_t len, itemsize;
    int readonly, ndim;
    char *format;
    ptrdiff_t *shape, *strides, *suboffsets;
    void *internal;
} Py_buffer;

typedef struct PyMethodDef {
    const char *name;
    PyObject *(*function)(PyObject *self, PyObject *const *arguments, ptrdiff_t count);
    int flags;
    const char *doc;
} PyMethodDef;

enum { METH_FASTCALL = 0x80, PyBUF_RECORDS_RO = 0x1c };

#define C2D_PYTHON extern __attribute__((weak, visibility("default")))

C2D_PYTHON PyObject PyBool_Type, PyBytes_Type, PyFloat_Type, PyLong_Type, PyTuple_Type;
C2D_PYTHON PyObject _Py_NoneStruct; // NOLINT(bugprone-reserved-identifier)
#define Py_None (&_Py_NoneStruct)

C2D_PYTHON void Py_IncRef(PyObject *object);
C2D_PYTHON void Py_DecRef(PyObject *object); /* which may be NULL */
C2D_PYTHON PyObject *PyCFunction_NewEx(PyMethodDef *method, PyObject *self, PyObject *module);
C2D_PYTHON PyObject *PyErr_Occurred(void);
C2D_PYTHON PyObject *PyErr_NoMemory(void);
C2D_PYTHON void PyErr_Clear(void);
C2D_PYTHON void *PyEval_SaveThread(void);
C2D_PYTHON void PyEval_RestoreThread(void *thread);

C2D_PYTHON PyObject *PyObject_Type(PyObject *object);
C2D_PYTHON PyObject *PyObject_GetAttr(PyObject *object, PyObject *name);
C2D_PYTHON PyObject *PyObject_GetItem(PyObject *object, PyObject *key);
C2D_PYTHON int PyObject_IsTrue(PyObject *object);
C2D_PYTHON PyObject *PyObject_CallFunctionObjArgs(PyObject *function, ...);
C2D_PYTHON PyObject *PyObject_CallNoArgs(PyObject *function);
C2D_PYTHON PyObject *PyObject_VectorcallMethod(PyObject *name, PyObject *const *arguments,
                                               size_t count, PyObject *keywords);
C2D_PYTHON int PyObject_GetBuffer(PyObject *object, Py_buffer *buffer, int flags);
C2D_PYTHON void PyBuffer_Release(Py_buffer *buffer);

C2D_PYTHON PyObject *PyBytes_FromStringAndSize(const char *bytes, ptrdiff_t count);
C2D_PYTHON char *PyBytes_AsString(PyObject *bytes);
C2D_PYTHON ptrdiff_t PyBytes_Size(PyObject *bytes);
C2D_PYTHON PyObject *PyDict_GetItem(PyObject *dict, PyObject *key); /* a borrowed reference */
C2D_PYTHON double PyFloat_AsDouble(PyObject *number);
C2D_PYTHON long long PyLong_AsLongLong(PyObject *number);
C2D_PYTHON void *PyLong_AsVoidPtr(PyObject *number);
C2D_PYTHON PyObject *PyLong_FromLong(long number);
C2D_PYTHON PyObject *PyTuple_New(ptrdiff_t count);
C2D_PYTHON PyObject *PyTuple_GetItem(PyObject *tuple, ptrdiff_t nth);           /* a borrowed one */
C2D_PYTHON int PyTuple_SetItem(PyObject *tuple, ptrdiff_t nth, PyObject *item); /* takes it over */
C2D_PYTHON ptrdiff_t PyTuple_Size(PyObject *tuple);

/* The object keeps its type alive. */
static inline PyObject *c2d_type_of(PyObject *object)
{
    PyObject *const type = PyObject_Type(object);
    Py_DecRef(type);
    return type;
}

/* Releases the result of a call. Returns -1 if that has failed. */
static inline int c2d_truth_of(PyObject *result)
{
    const int truth = result ? PyObject_IsTrue(result) : -1;
    Py_DecRef(result);
    return truth;
}

#endif
