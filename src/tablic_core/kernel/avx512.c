/* The C that Cython makes of portable.pyx, as a module of another name. setup.py gives it its processor's flags. */
#define PyInit_portable PyInit_avx512
#include "portable.c"
