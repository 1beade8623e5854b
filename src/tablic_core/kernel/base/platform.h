/* What differs between compilers and systems: bit instructions, atomics, rounding, memory and the clock. */
#ifndef TABLIC_PLATFORM_H
#define TABLIC_PLATFORM_H
#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define TB_INLINE static __forceinline
TB_INLINE int tb_lowest_bit(uint64_t x) { unsigned long at; _BitScanForward64(&at, x); return (int)at; }
TB_INLINE int tb_highest_bit(uint64_t x) { unsigned long at; _BitScanReverse64(&at, x); return (int)at; }
TB_INLINE int64_t tb_fetch_add(int64_t *at, int64_t n) { return _InterlockedExchangeAdd64(at, n); }
TB_INLINE int64_t tb_shared_read(int64_t *at) { return *(volatile int64_t *)at; }
TB_INLINE int tb_try_lock(uint8_t *at) { return !_InterlockedExchange8((char *)at, 1); }
TB_INLINE void tb_unlock(uint8_t *at) { _InterlockedExchange8((char *)at, 0); }
TB_INLINE void tb_prefetch(const void *at) { (void)at; }
#else
#define TB_INLINE static inline __attribute__((always_inline))
TB_INLINE int tb_lowest_bit(uint64_t x) { return __builtin_ctzll(x); }
TB_INLINE int tb_highest_bit(uint64_t x) { return 63 - __builtin_clzll(x); }
TB_INLINE int64_t tb_fetch_add(int64_t *at, int64_t n) { return __atomic_fetch_add(at, n, __ATOMIC_ACQ_REL); }
TB_INLINE int64_t tb_shared_read(int64_t *at) { return __atomic_load_n(at, __ATOMIC_RELAXED); }
TB_INLINE int tb_try_lock(uint8_t *at) { return !__atomic_exchange_n(at, 1, __ATOMIC_ACQUIRE); }
TB_INLINE void tb_unlock(uint8_t *at) { __atomic_store_n(at, 0, __ATOMIC_RELEASE); }
TB_INLINE void tb_prefetch(const void *at) { __builtin_prefetch(at); }
#endif

/* Cython has no word for "always inline", but it passes a calling convention on to C, and off Windows it defines this
   one as nothing. So it marks the functions that the compiler would stop inlining once the kernel has grown enough. */
#if defined(__GNUC__) && !defined(_WIN32)
#undef __fastcall
#define __fastcall __attribute__((always_inline))
#endif

/* An invariant, which only the sanitizers' builds check. */
#ifdef __SANITIZE_ADDRESS__
#define tb_insist(invariant) ((invariant) ? (void)0 : __builtin_trap())
#else
#define tb_insist(invariant) ((void)0)
#endif

TB_INLINE void tb_prefetch_all(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += 64) tb_prefetch((const char *)start + at);
}

TB_INLINE int tb_count_bits(uint64_t x) {
#if defined(__GNUC__) && (defined(__POPCNT__) || defined(__aarch64__))
    return __builtin_popcountll(x);
#else
    x -= (x >> 1) & 0x5555555555555555ULL;
    x = (x & 0x3333333333333333ULL) + ((x >> 2) & 0x3333333333333333ULL);
    return (int)((((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL) >> 56);
#endif
}

/* e^x to within a few ulps, or 0 below -40. `exp` rounds differently from one C library and processor to the next. */
static inline double tb_exponential(double x) {
    if (x < -40) return 0;
    int twos = (int)(x * 1.4426950408889634 + (x < 0 ? -0.5 : 0.5));
    double rest = x - twos * 0.693145751953125 - twos * 1.4286068203094173e-6, sum = 1;
    static const double inverse[] = {
        1, 1. / 2, 1. / 3, 1. / 4, 1. / 5, 1. / 6, 1. / 7, 1. / 8, 1. / 9, 1. / 10, 1. / 11, 1. / 12, 1. / 13};
    for (int term = 12; term >= 0; term--) sum = 1 + sum * (rest * inverse[term]);
    return sum * ((union { uint64_t bits; double power; }){(uint64_t)(1023 + twos) << 52}).power;
}

/* Zeroed memory on a cache line's boundary, for tables that are read at random. Large pages spare most of the address
   translations, which otherwise cost more than the reads, but the first touch of each takes 2 MB. */
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
#include <sys/mman.h>
#define TB_LARGE_PAGE ((size_t)2 << 20)
static inline size_t tb_whole_pages(size_t size) {
    size_t page = size > TB_LARGE_PAGE / 4 ? TB_LARGE_PAGE : 65536;
    return (size + page - 1) / page * page;
}
static inline void *tb_new_table(size_t size, int large_pages) {
    size = tb_whole_pages(size);
    char *block = mmap(NULL, size + TB_LARGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) return NULL;
    size_t slack = -(uintptr_t)block % TB_LARGE_PAGE;
    if (slack) munmap(block, slack);
    munmap(block + slack + size, TB_LARGE_PAGE - slack);
    madvise(block + slack, size, large_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return block + slack;
}
static inline void tb_enlarge_pages(void *table, size_t size) {
    const int collapse = 25; /* MADV_COLLAPSE; before Linux 6.1, touched pages are joined in the background */
    if (table) madvise(table, tb_whole_pages(size), MADV_HUGEPAGE), madvise(table, tb_whole_pages(size), collapse);
}
static inline void tb_free_table(void *table, size_t size) { if (table) munmap(table, tb_whole_pages(size)); }
#else
#include <stdlib.h>
static inline void *tb_new_table(size_t size, int large_pages) {
    unsigned char *block = calloc(1, size + 64), *table;
    (void)large_pages;
    if (!block) return NULL;
    table = block + 64 - (uintptr_t)block % 64;
    table[-1] = (unsigned char)(table - block);
    return table;
}
static inline void tb_enlarge_pages(void *table, size_t size) { (void)table, (void)size; }
static inline void tb_free_table(void *table, size_t size) {
    (void)size;
    if (table) free((unsigned char *)table - ((unsigned char *)table)[-1]);
}
#endif

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
static inline double tb_now(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}
static inline int64_t tb_process_id(void) { return GetCurrentProcessId(); }
static inline void tb_give_way(void) { SwitchToThread(); }
#else
#include <sched.h>
#include <time.h>
#include <unistd.h>
static inline double tb_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
static inline int64_t tb_process_id(void) { return getpid(); }
static inline void tb_give_way(void) { sched_yield(); }
#endif
#endif
