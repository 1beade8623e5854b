# Grouping and writing numpy arrays without the GIL.
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t

# One argument of a batch call, from columns.py.
cdef struct Column:
    const int64_t* values  # NULL for an argument that was left out
    int64_t stride  # 0 where one value serves every row


cdef inline void* address_of(object array) except? NULL:
    """Only for a contiguous array that no other code holds: its memory then stays where it is while it lives."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    PyBuffer_Release(&view)
    return view.buf


cdef inline Column column_of(object columns, str name) except *:
    array = columns.arrays.get(name)
    if array is None:
        return Column(NULL, 0)
    return Column(<const int64_t*>address_of(array), 0 if len(array) == 1 else array.shape[1])


cdef inline const int64_t* cells(Column column, int64_t row) noexcept nogil:
    return column.values + row * column.stride


cdef inline int64_t cell_or(Column column, int64_t row, int64_t default) noexcept nogil:
    return cells(column, row)[0] if column.values else default
