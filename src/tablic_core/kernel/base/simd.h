/* The widest vectors of this build under one set of names. Without any, a float stands in for a vector of them. */
#ifndef TABLIC_SIMD_H
#define TABLIC_SIMD_H

#if defined(__AVX512BW__)
#include <immintrin.h>
typedef __m512i tb_vector;
typedef __m512 tb_floats;
#define TB_OP(name) _mm512_##name
#define TB_WHOLE(name) _mm512_##name##_si512
#elif defined(__AVX2__)
#include <immintrin.h>
typedef __m256i tb_vector;
typedef __m256 tb_floats;
#define TB_OP(name) _mm256_##name
#define TB_WHOLE(name) _mm256_##name##_si256
#elif (defined(__SSE2__) || defined(_M_X64)) && !defined(TABLIC_NO_VECTORS)
#include <emmintrin.h>
typedef __m128i tb_vector;
typedef __m128 tb_floats;
#define TB_OP(name) _mm_##name
#define TB_WHOLE(name) _mm_##name##_si128
#elif (defined(__aarch64__) || defined(_M_ARM64)) && !defined(TABLIC_NO_VECTORS)
/* NEON shares only the names for floats. Its integer instructions differ enough to want loops of their own. */
#include <arm_neon.h>
#define TB_NEON
typedef float32x4_t tb_floats;
#define TB_OP(name) tb_##name
#define tb_loadu_ps vld1q_f32
#define tb_storeu_ps vst1q_f32
#define tb_set1_ps vdupq_n_f32
#define tb_add_ps vaddq_f32
#define tb_mul_ps vmulq_f32
#endif

#ifdef TB_OP
#define TB_FLOATS ((int)sizeof(tb_floats) / 4)
#else
typedef float tb_floats;
#define TB_FLOATS 1
#define TB_OP(name) tb_##name
#define tb_loadu_ps(at) (*(at))
#define tb_storeu_ps(at, x) (*(at) = (x))
#define tb_set1_ps(x) (x)
#define tb_add_ps(x, y) ((x) + (y))
#define tb_mul_ps(x, y) ((x) * (y))
#endif
#endif
