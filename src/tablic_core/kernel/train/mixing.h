/* The inner loops of training. No sum is reordered, so every vector width gives the same bits. */
#ifndef TABLIC_MIXING_H
#define TABLIC_MIXING_H
#include "../base/platform.h"
#include "../base/simd.h"

#define TB_MOST_VECTORS 8 /* as many as stay in registers */
#define TB_NARROW_VECTORS (32 / TB_FLOATS < TB_MOST_VECTORS ? 32 / TB_FLOATS : TB_MOST_VECTORS)

TB_INLINE void tb_mix_by(const int vectors, float *out, const float *rows, const uint16_t *chosen, const float *factors,
                         int count, int width) {
    for (int at = 0; at < width; at += vectors * TB_FLOATS) {
        tb_floats sum[TB_MOST_VECTORS];
        for (int v = 0; v < vectors; v++) sum[v] = TB_OP(loadu_ps)(out + at + v * TB_FLOATS);
        for (int i = 0; i < count; i++) {
            const float *row = rows + (size_t)chosen[i] * width + at;
            tb_floats factor = TB_OP(set1_ps)(factors[i]);
            for (int v = 0; v < vectors; v++)
                sum[v] = TB_OP(add_ps)(sum[v], TB_OP(mul_ps)(factor, TB_OP(loadu_ps)(row + v * TB_FLOATS)));
        }
        for (int v = 0; v < vectors; v++) TB_OP(storeu_ps)(out + at + v * TB_FLOATS, sum[v]);
    }
}

/* out += the chosen rows, each times its factor. The width is 32 or a multiple of 128, as below. */
static inline void tb_mix_rows(float *out, const float *rows, const uint16_t *chosen, const float *factors, int count,
                               int width) {
    if (width == 32) tb_mix_by(TB_NARROW_VECTORS, out, rows, chosen, factors, count, 32);
    else tb_mix_by(TB_MOST_VECTORS, out, rows, chosen, factors, count, width);
}

TB_INLINE void tb_scatter_by(const int vectors, float *rows, const float *source, const uint16_t *chosen,
                             const float *factors, int count, int width) {
    for (int at = 0; at < width; at += vectors * TB_FLOATS) {
        tb_floats part[TB_MOST_VECTORS];
        for (int v = 0; v < vectors; v++) part[v] = TB_OP(loadu_ps)(source + at + v * TB_FLOATS);
        for (int i = 0; i < count; i++) {
            float *row = rows + (size_t)chosen[i] * width + at;
            tb_floats factor = TB_OP(set1_ps)(factors[i]);
            for (int v = 0; v < vectors; v++, row += TB_FLOATS)
                TB_OP(storeu_ps)(row, TB_OP(add_ps)(TB_OP(loadu_ps)(row), TB_OP(mul_ps)(factor, part[v])));
        }
    }
}

/* Each chosen row += its factor times `source`. */
static inline void tb_scatter_rows(float *rows, const float *source, const uint16_t *chosen, const float *factors,
                                   int count, int width) {
    if (width == 32) tb_scatter_by(TB_NARROW_VECTORS, rows, source, chosen, factors, count, 32);
    else tb_scatter_by(TB_MOST_VECTORS, rows, source, chosen, factors, count, width);
}
#endif
