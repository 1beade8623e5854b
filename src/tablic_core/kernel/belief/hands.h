/* The chance that a hand holds each rank, which every choice in a rollout starts from. */
#ifndef TABLIC_HANDS_H
#define TABLIC_HANDS_H
#include "../base/platform.h"
#include "../base/simd.h"

/* ways[k] sums the weights of all hands of k cards, rank after rank. Lane r leaves rank r out, and the last lane
   nothing, so that their ratio is the chance of holding no r. */
TB_INLINE void tb_sum_hands(float *sums, const float *choose, uint64_t pool, const float *odds, const int places) {
    static const float all_but_one[29] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1,
                                          1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    for (int lane = 0; lane < 16; lane += TB_FLOATS) {
        tb_floats ways[7];
        for (int k = 0; k <= places; k++) ways[k] = TB_OP(set1_ps)(k == 0);
        for (int rank = 0; rank < 13; rank++) {
            const float *copies = choose + 5 * ((pool >> (4 * rank)) & 15);
            tb_floats weight = TB_OP(mul_ps)(TB_OP(set1_ps)(odds[rank]), TB_OP(loadu_ps)(all_but_one + 13 - rank + lane));
#define TB_WITH(n) TB_OP(mul_ps)(TB_OP(set1_ps)(copies[n]), ways[k - (n)])
            for (int k = places; k > 0; k--) {
                tb_floats more = k > 1 ? TB_OP(add_ps)(TB_WITH(1), TB_WITH(2)) : TB_WITH(1);
                if (k > 2) more = TB_OP(add_ps)(more, k > 3 ? TB_OP(add_ps)(TB_WITH(3), TB_WITH(4)) : TB_WITH(3));
                ways[k] = TB_OP(add_ps)(ways[k], TB_OP(mul_ps)(weight, more));
            }
        }
        TB_OP(storeu_ps)(sums + lane, ways[places]);
    }
}

/* Out of 32767. `choose` is the table of binomials, and `odds` has one for each rank. */
static inline void tb_chances_to_hold(uint16_t *chances, const float *choose, uint64_t pool, const float *odds, int places) {
    float sums[16];
    switch (places) { /* with a constant size the sums stay in registers */
    case 6: tb_sum_hands(sums, choose, pool, odds, 6); break;
    case 5: tb_sum_hands(sums, choose, pool, odds, 5); break;
    case 4: tb_sum_hands(sums, choose, pool, odds, 4); break;
    case 3: tb_sum_hands(sums, choose, pool, odds, 3); break;
    case 2: tb_sum_hands(sums, choose, pool, odds, 2); break;
    case 1: tb_sum_hands(sums, choose, pool, odds, 1); break;
    default: tb_sum_hands(sums, choose, pool, odds, 0);
    }
    for (int lane = 0; lane < 16; lane++) chances[lane] = (uint16_t)(int)((1 - sums[lane] / sums[15]) * 32767);
}
#endif
