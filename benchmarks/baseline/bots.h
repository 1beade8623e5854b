// Random, greedy, a two-ply expectimax and sampled minimax (PIMC). Each reads only what its seat can see.
#pragma once
#include <math.h>

#include "search.h"

typedef struct {
    State state;
    float odds[2][RANKS];  // how much less likely a seat is to hold a rank, after the captures it passed up this round
} Game;

typedef enum { RANDOM, GREEDY, EXPECTIMAX, PIMC } Method;

typedef struct {
    Method method;
    int worlds, depth;
} Bot;

static inline float gain_of(Move move, Pile table) { return move_points(move, table) + 0.2f * move_cards(move); }

static void find_best_gains(Pile table, float *best) {
    Groups groups;
    Pile captures[MAX_CAPTURES];
    find_groups(&groups, table);
    for (int rank = 0; rank < RANKS; rank++) {
        best[rank] = 0;
        for (int at = list_captures(&groups, table, rank, captures); at--;)
            best[rank] = fmaxf(best[rank], gain_of((Move){ONE(rank), with_scoring_cards(captures[at], table)}, table));
    }
}

static void reset_odds(Game *game) {
    for (int seat = 0; seat < 2; seat++)
        for (int rank = 0; rank < RANKS; rank++) game->odds[seat][rank] = 1;
}

static void play_and_infer(Game *game, Move move) {
    float best[RANKS], gained = gain_of(move, game->state.table), *odds = game->odds[mover_of(&game->state)];
    find_best_gains(game->state.table, best);
    for (int rank = 0; rank < RANKS; rank++)
        if (best[rank] > gained) odds[rank] *= 0.02f + 0.98f * expf(-2.5f * (best[rank] - gained));
    play(&game->state, move);
    if (game->state.ply % ROUND_PLIES == 0) reset_odds(game);
}

// The weight of holding `held` of the pool's cards of this rank.
static inline float holding_weight(Pile pool, const float *odds, int rank, int held) {
    static const float CHOOSE[5][5] = {{1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}, {1, 4, 6, 4, 1}};
    return CHOOSE[COUNT(pool, rank)][held] * (held ? fmaxf(odds[rank], 1e-4f) : 1);
}

// Deals the other hand anew from the unseen cards, by the odds.
static void sample_world(Game *world) {
    int other = !mover_of(&world->state), left = size_of(world->state.hand[other]);
    const float *odds = world->odds[other];
    Pile pool = world->state.hand[other] + world->state.stock, hand = 0;

    double ways[RANKS + 1][HAND_SIZE + 1] = {{1}};  // [rank][size]: the weight of such hands from the ranks below
    for (int rank = 0; rank < RANKS; rank++)
        for (int size = 0; size <= left; size++)
            for (int held = 0; held <= size && held <= COUNT(pool, rank); held++)
                ways[rank + 1][size] += ways[rank][size - held] * holding_weight(pool, odds, rank, held);

    for (int rank = RANKS - 1; rank >= 0; rank--) {
        double lot = random_fraction() * ways[rank + 1][left];
        int held = 0;
        for (; held < left && held < COUNT(pool, rank); held++) {
            lot -= ways[rank][left - held] * holding_weight(pool, odds, rank, held);
            if (lot < 0) break;
        }
        left -= held;
        while (held--) hand += draw_rank(&pool, rank);
    }
    world->state.hand[other] = hand;
    world->state.stock = pool;
}

// What a seat with `held` of the unseen cards can expect to gain from this table. Without odds, all ranks are alike.
static float expected_reply(Pile table, Pile unseen, int held, const float *odds) {
    float gain[RANKS], chance[RANKS], mass = 1e-6f;
    find_best_gains(table, gain);
    for (int rank = 0; rank < RANKS; rank++) mass += COUNT(unseen, rank) * (odds ? odds[rank] : 1);
    for (int rank = 0; rank < RANKS; rank++) {
        float weight = COUNT(unseen, rank) * (odds ? odds[rank] : 1), none = 1;
        for (int card = 0; card < held && weight > 0; card++)
            none *= fmaxf(0, 1 - weight / fmaxf(mass - card * 0.8f, weight));
        chance[rank] = 1 - none;
        if (weight <= 0) gain[rank] = 0;
    }

    float expected = 0, nothing_better = 1;
    for (;;) {
        int best = 0;
        for (int rank = 1; rank < RANKS; rank++)
            if (gain[rank] > gain[best]) best = rank;
        if (gain[best] <= 0) return expected;
        expected += nothing_better * chance[best] * gain[best];
        nothing_better *= 1 - chance[best];
        gain[best] = 0;
    }
}

static inline float greedy_score(Move move, Pile table) {
    if (move.taken) return move_points(move, table) + 0.01f * move_cards(move);
    return -points_of(move.card) - 0.01f * lowest_rank(move.card);
}

static float score_without_search(const Game *game, Move move, Method method) {
    const State *state = &game->state;
    if (method == RANDOM) return random_fraction();
    if (method == GREEDY) return greedy_score(move, state->table);
    int other = !mover_of(state), held = size_of(state->hand[other]);
    Pile table = table_after(move, state->table), unseen = state->hand[other] + state->stock;
    float reply = expected_reply(table, unseen, held ? held : HAND_SIZE, held ? game->odds[other] : NULL);
    return gain_of(move, state->table) - reply;
}

// A bot with a depth plays the last round exactly: by then the other hand is all that is unseen.
static Move choose(const Game *game, Bot bot) {
    const State *state = &game->state;
    Move moves[MAX_MOVES];
    float score[MAX_MOVES];
    int count = list_moves(state->hand[mover_of(state)], state->table, moves), best = 0;
    if (count == 1) return moves[0];

    if (state->ply >= PLIES - ROUND_PLIES && bot.depth > 0) {
        generation++;
        for (int at = 0; at < count; at++)
            score[at] = move_value(state, moves[at], ROUND_PLIES) + 0.01f * gain_of(moves[at], state->table);
    } else if (bot.method == PIMC) {
        generation++;
        for (int at = 0; at < count; at++) score[at] = 0.01f * gain_of(moves[at], state->table);
        for (int sampled = 0; sampled < bot.worlds; sampled++) {
            Game world = *game;
            sample_world(&world);
            for (int at = 0; at < count; at++) score[at] += move_value(&world.state, moves[at], bot.depth);
        }
    } else {
        for (int at = 0; at < count; at++) score[at] = score_without_search(game, moves[at], bot.method);
    }
    for (int at = 1; at < count; at++)
        if (score[at] > score[best]) best = at;
    return moves[best];
}
