# Bit instructions, atomics, rounding, memory and the clock, the same on every compiler.
from libc.stdint cimport int64_t, uint8_t, uint64_t

cdef extern from "kernel/base/platform.h" nogil:
    int lowest_bit "tb_lowest_bit" (uint64_t nonzero)
    int highest_bit "tb_highest_bit" (uint64_t nonzero)
    int count_bits "tb_count_bits" (uint64_t bits)
    int64_t fetch_add "tb_fetch_add" (int64_t* counter, int64_t amount)
    int64_t shared_read "tb_shared_read" (int64_t* counter)
    bint try_lock "tb_try_lock" (uint8_t* lock)
    void unlock "tb_unlock" (uint8_t* lock)
    void prefetch "tb_prefetch" (const void* address)
    void prefetch_all "tb_prefetch_all" (const void* start, size_t size)
    double exponential "tb_exponential" (double power)
    void* new_table "tb_new_table" (size_t size, bint large_pages)
    void enlarge_pages "tb_enlarge_pages" (void* table, size_t size)
    void free_table "tb_free_table" (void* table, size_t size)
    void insist "tb_insist" (bint invariant)
    void give_way "tb_give_way" ()
    double now "tb_now" ()
    int64_t process_id "tb_process_id" ()

cdef extern from * nogil:
    bint unlikely(bint condition)  # Cython's own hint to the compiler
