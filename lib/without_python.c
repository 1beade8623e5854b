/* Compiles the C that Cython made of a module, named by -DMODULE, so that it needs no Python at run time.
 *
 * All of Cython's own code hangs from the module's PyInit function. Here that is static and unused, so an optimising
 * compiler drops it all, and what remains is what the `cdef public` functions reach. Python's headers are still read.
 */
#include <pyconfig.h>
/* The headers may be those of another machine, as they are for WebAssembly, and they check these sizes. */
#undef SIZEOF_LONG
#undef SIZEOF_SIZE_T
#undef SIZEOF_VOID_P
#define SIZEOF_LONG __SIZEOF_LONG__
#define SIZEOF_SIZE_T __SIZEOF_SIZE_T__
#define SIZEOF_VOID_P __SIZEOF_POINTER__

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#undef PyMODINIT_FUNC
#define PyMODINIT_FUNC static PyObject *

/* Each build of the kernel, named by -DPATH, gets its own two symbols. */
#define JOIN(first, second) first##second
#define FOR_PATH(name, path) JOIN(name, path)
#define tb_open_door FOR_PATH(tb_open_door_, PATH)
#define __pyx_module_is_main_tablic_core__kernel__portable FOR_PATH(tb_unused_, PATH)
#define __pyx_module_is_main_libtablic tb_unused

#include MODULE
