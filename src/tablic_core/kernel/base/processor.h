/* Which builds of the kernel this processor and its operating system can run. */
#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#ifdef _MSC_VER
#include <intrin.h>
#define tb_cpuid(leaf, words) __cpuidex((int *)words, leaf, 0)
#define tb_saved_registers() _xgetbv(0)
#else
#include <cpuid.h>
#define tb_cpuid(leaf, words) __cpuid_count(leaf, 0, words[0], words[1], words[2], words[3])
static unsigned tb_saved_registers(void) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

static int tb_has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* 0: portable only. 1: AVX2 too. 2: AVX-512 too. */
static int tb_vector_level(void) {
    const unsigned fma = 1u << 12, popcnt = 1u << 23, osxsave = 1u << 27, avx = 1u << 28;
    const unsigned bmi1 = 1u << 3, avx2 = 1u << 5, bmi2 = 1u << 8;
    const unsigned avx512 = 1u << 16 | 1u << 17 | 1u << 28 | 1u << 30 | 1u << 31; /* F, DQ, CD, BW, VL */
    unsigned words[4], saved;
    tb_cpuid(0, words);
    if (words[0] < 7) return 0;
    tb_cpuid(1, words);
    if (!tb_has_all(words[2], fma | popcnt | osxsave | avx)) return 0;
    saved = (unsigned)tb_saved_registers();
    tb_cpuid(7, words);
    if (!tb_has_all(saved, 0x06) || !tb_has_all(words[1], bmi1 | avx2 | bmi2)) return 0;
    return tb_has_all(saved, 0xE6) && tb_has_all(words[1], avx512) ? 2 : 1;
}
#else
static int tb_vector_level(void) { return 0; }
#endif
