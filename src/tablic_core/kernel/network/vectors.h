/* The networks' inner loops. They are all in integers, so every vector width gives the same bits. */
#ifndef TABLIC_VECTORS_H
#define TABLIC_VECTORS_H
#include <stdint.h>
#include <string.h>

#include "../base/platform.h"
#include "../base/simd.h"

#define TB_NARROW 32
#define TB_BLOCK 128 /* all other widths are multiples of this */
#define TB_HIDDEN 32

/* The inputs that are on. Whole ones count 1, and the others their share out of 32768. */
typedef struct {
    int whole_count, partial_count;
    uint16_t whole[112], partial[64], share[64];
} tb_inputs;

#ifdef TB_WHOLE
#define TB_LANES ((int)sizeof(tb_vector) / 2)
#define TB_LOAD(at) TB_WHOLE(loadu)((const tb_vector *)(at))
#define TB_SPAN (TB_LANES * 8 < TB_BLOCK ? TB_LANES * 8 : TB_BLOCK) /* as many lanes as stay in registers */

TB_INLINE void tb_add_by(const int span, int16_t *out, const int16_t *start, const int16_t *minus, const int16_t *rows,
                         const tb_inputs *inputs, int width, int16_t least) {
    for (int at = 0; at < width; at += span) {
        tb_vector sum[TB_SPAN / TB_LANES];
        for (int v = 0; v < span / TB_LANES; v++)
            sum[v] = TB_OP(sub_epi16)(TB_LOAD(start + at + v * TB_LANES), TB_LOAD(minus + at + v * TB_LANES));
        for (int i = 0; i < inputs->whole_count; i++) {
            const int16_t *row = rows + (size_t)inputs->whole[i] * width + at;
            for (int v = 0; v < span / TB_LANES; v++) sum[v] = TB_OP(add_epi16)(sum[v], TB_LOAD(row + v * TB_LANES));
        }
        for (int i = 0; i < inputs->partial_count; i++) {
            const int16_t *row = rows + (size_t)inputs->partial[i] * width + at;
            tb_vector share = TB_OP(set1_epi16)((int16_t)inputs->share[i]);
            for (int v = 0; v < span / TB_LANES; v++) {
                tb_vector doubled = TB_OP(slli_epi16)(TB_LOAD(row + v * TB_LANES), 1);
                sum[v] = TB_OP(add_epi16)(sum[v], TB_OP(mulhi_epi16)(doubled, share));
            }
        }
        for (int v = 0; v < span / TB_LANES; v++)
            TB_WHOLE(storeu)((tb_vector *)(out + at + v * TB_LANES), TB_OP(max_epi16)(sum[v], TB_OP(set1_epi16)(least)));
    }
}

/* The weights of two neighbouring inputs alternate, as the instruction wants them. */
TB_INLINE void tb_dense_by(int32_t *out, const int32_t *bias, const int16_t *weights, const int16_t *inputs, int width) {
    enum { COUNT = 2 * TB_HIDDEN / TB_LANES };
    tb_vector sum[COUNT];
    for (int v = 0; v < COUNT; v++) sum[v] = TB_LOAD(bias + v * TB_LANES / 2);
    for (int at = 0; at < width; at += 4) {
        int32_t pairs[2];
        memcpy(&pairs[0], inputs + at, 4);
        memcpy(&pairs[1], inputs + at + 2, 4);
        tb_vector first = TB_OP(set1_epi32)(pairs[0]), second = TB_OP(set1_epi32)(pairs[1]);
        const int16_t *row = weights + at * TB_HIDDEN;
        for (int v = 0; v < COUNT; v++)
            sum[v] = TB_OP(add_epi32)(sum[v], TB_OP(add_epi32)(
                TB_OP(madd_epi16)(first, TB_LOAD(row + v * TB_LANES)),
                TB_OP(madd_epi16)(second, TB_LOAD(row + 2 * TB_HIDDEN + v * TB_LANES))));
    }
    for (int v = 0; v < COUNT; v++) TB_WHOLE(storeu)((tb_vector *)(out + v * TB_LANES / 2), sum[v]);
}
#else
#define TB_SPAN TB_BLOCK

TB_INLINE void tb_add_by(const int span, int16_t *out, const int16_t *start, const int16_t *minus, const int16_t *rows,
                         const tb_inputs *inputs, int width, int16_t least) {
    for (int at = 0; at < width; at += span) {
        int16_t sum[TB_BLOCK];
        for (int j = 0; j < span; j++) sum[j] = (int16_t)(start[at + j] - minus[at + j]);
        for (int i = 0; i < inputs->whole_count; i++) {
            const int16_t *row = rows + (size_t)inputs->whole[i] * width + at;
            for (int j = 0; j < span; j++) sum[j] = (int16_t)(sum[j] + row[j]);
        }
        for (int i = 0; i < inputs->partial_count; i++) {
            const int16_t *row = rows + (size_t)inputs->partial[i] * width + at, share = (int16_t)inputs->share[i];
            for (int j = 0; j < span; j++) sum[j] = (int16_t)(sum[j] + (((int16_t)(2 * row[j]) * share) >> 16));
        }
        for (int j = 0; j < span; j++) out[at + j] = sum[j] > least ? sum[j] : least;
    }
}

TB_INLINE void tb_dense_by(int32_t *out, const int32_t *bias, const int16_t *weights, const int16_t *inputs, int width) {
    uint32_t sum[TB_HIDDEN];
    memcpy(sum, bias, sizeof sum);
    for (int at = 0; at < width; at += 2)
        for (int j = 0; j < TB_HIDDEN; j++)
            sum[j] += (uint32_t)(inputs[at] * weights[at * TB_HIDDEN + 2 * j])
                    + (uint32_t)(inputs[at + 1] * weights[at * TB_HIDDEN + 2 * j + 1]);
    memcpy(out, sum, sizeof sum);
}
#endif

#ifdef TB_NEON
/* Written out, so that the sums stay in 16 of the 32 registers whatever the compiler would unroll. */
#define TB_EACH_OF_8(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7)
#define TB_EACH_OF_16(step) TB_EACH_OF_8(step) step(8) step(9) step(10) step(11) step(12) step(13) step(14) step(15)

static inline void tb_add_wide(int16_t *out, const int16_t *start, const int16_t *minus, const int16_t *rows,
                               const tb_inputs *inputs, int width, int16_t least) {
    for (int at = 0; at < width; at += TB_BLOCK, out += TB_BLOCK, start += TB_BLOCK, minus += TB_BLOCK, rows += TB_BLOCK) {
#define TB_START(v) int16x8_t sum##v = vsubq_s16(vld1q_s16(start + 8 * v), vld1q_s16(minus + 8 * v));
        TB_EACH_OF_16(TB_START)
        for (int i = 0; i < inputs->whole_count; i++) {
            const int16_t *row = rows + (size_t)inputs->whole[i] * width;
#define TB_ADD_WHOLE(v) sum##v = vaddq_s16(sum##v, vld1q_s16(row + 8 * v));
            TB_EACH_OF_16(TB_ADD_WHOLE)
        }
        for (int i = 0; i < inputs->partial_count; i++) {
            const int16_t *row = rows + (size_t)inputs->partial[i] * width;
            int16x8_t share = vdupq_n_s16((int16_t)inputs->share[i]);
            /* This multiplication doubles its product, which the addition halves again. Left to double the row for us,
               it would not wrap as x86 does. A share is never negative, so it never saturates. */
#define TB_ADD_SHARE(v) sum##v = vsraq_n_s16(sum##v, vqdmulhq_s16(vshlq_n_s16(vld1q_s16(row + 8 * v), 1), share), 1);
            TB_EACH_OF_16(TB_ADD_SHARE)
        }
#define TB_FINISH(v) vst1q_s16(out + 8 * v, vmaxq_s16(sum##v, vdupq_n_s16(least)));
        TB_EACH_OF_16(TB_FINISH)
    }
}

/* A byte for each of 16 inputs, which is zero only if the input is. */
TB_INLINE uint8x16_t tb_narrowed(const int16_t *inputs) {
    const uint16_t *words = (const uint16_t *)inputs;
    return vqmovn_high_u16(vqmovn_u16(vld1q_u16(words)), vld1q_u16(words + 8));
}

/* A bit for each pair in a block of inputs, set unless both are zero. */
TB_INLINE uint64_t tb_active_pairs(const int16_t *inputs) {
    const uint8x16_t bit_of_lane = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201ULL));
    uint8x16_t bits[4];
    for (int v = 0; v < 4; v++) {
        uint8x16_t pairs = vpmaxq_u8(tb_narrowed(inputs + 32 * v), tb_narrowed(inputs + 32 * v + 16));
        bits[v] = vandq_u8(vtstq_u8(pairs, pairs), bit_of_lane);
    }
    uint8x16_t nibbles = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(nibbles, nibbles)), 0);
}

/* A unit's two products for a pair of inputs are summed in neighbouring lanes, and joined at the end. A pair costs 16
   multiplications here, so it pays to skip those that were cut off to zero. */
static inline void tb_dense_wide(int32_t *out, const int32_t *bias, const int16_t *weights, const int16_t *inputs,
                                 int width) {
#define TB_CLEAR(v) int32x4_t low##v = vdupq_n_s32(0), high##v = vdupq_n_s32(0);
    TB_EACH_OF_8(TB_CLEAR)
    for (int at = 0; at < width; at += TB_BLOCK, inputs += TB_BLOCK, weights += TB_BLOCK * TB_HIDDEN) {
        for (uint64_t active = tb_active_pairs(inputs); active; active &= active - 1) {
            size_t first = 2 * (size_t)tb_lowest_bit(active);
            const int16_t *row = weights + first * TB_HIDDEN;
            int32_t both;
            memcpy(&both, inputs + first, 4);
            int16x8_t pair = vreinterpretq_s16_s32(vdupq_n_s32(both));
#ifdef __clang__
            __asm__("" : "+w"(pair)); /* if clang sees that the halves are equal, it spends a shuffle on each high one */
#endif
#define TB_MULTIPLY(v)                                                     \
    int16x8_t part##v = vld1q_s16(row + 8 * v);                            \
    low##v = vmlal_s16(low##v, vget_low_s16(part##v), vget_low_s16(pair)); \
    high##v = vmlal_high_s16(high##v, part##v, pair);
            TB_EACH_OF_8(TB_MULTIPLY)
        }
    }
#define TB_JOIN(v) vst1q_s32(out + 4 * v, vaddq_s32(vld1q_s32(bias + 4 * v), vpaddq_s32(low##v, high##v)));
    TB_EACH_OF_8(TB_JOIN)
}
#else
#define tb_add_wide(...) tb_add_by(TB_SPAN, __VA_ARGS__)
#define tb_dense_wide tb_dense_by
#endif

/* out = start - minus + the inputs' rows, cut off below at `least`. */
static inline void tb_add_rows(int16_t *out, const int16_t *start, const int16_t *minus, const int16_t *rows,
                               const tb_inputs *inputs, int width, int16_t least) {
    if (width == TB_NARROW) tb_add_by(TB_NARROW, out, start, minus, rows, inputs, TB_NARROW, least);
    else tb_add_wide(out, start, minus, rows, inputs, width, least);
}

/* out = bias + weights x inputs. */
static inline void tb_dense(int32_t *out, const int32_t *bias, const int16_t *weights, const int16_t *inputs, int width) {
    if (width == TB_NARROW) tb_dense_by(out, bias, weights, inputs, TB_NARROW);
    else tb_dense_wide(out, bias, weights, inputs, width);
}

/* The sum of weights[j] * max(hidden[j], 0) / 1024, wrapping like the vector instructions. */
static inline int32_t tb_output(const int32_t *hidden, const int32_t *weights) {
    uint32_t sum = 0;
    for (int j = 0; j < TB_HIDDEN; j++) sum += ((uint32_t)(hidden[j] > 0 ? hidden[j] : 0) >> 10) * (uint32_t)weights[j];
    return (int32_t)sum;
}
#endif
