// Alpha-beta with open hands, to the end of the round at most. It is exact in the last round.
#pragma once
#include "game.h"

enum { POINT = 16, CARD_WORTH = 3, INFINITE = 9999, TABLE_BITS = 16 };

typedef struct {
    uint64_t key;
    int16_t lower, upper;
    uint16_t best;
} Entry;

static Entry transpositions[1 << TABLE_BITS];
static uint64_t generation;  // part of each key, so that raising it empties the table
static int horizon;          // the ply at which the search stops

static inline uint64_t key_of(Pile hand, Pile other_hand, Pile table, int cards, int other_cards, int exact) {
    int race = cards > HALF_THE_CARDS ? HALF_THE_CARDS + 1 : other_cards > HALF_THE_CARDS ? HALF_THE_CARDS + 2 : cards;
    uint64_t key = hand * 0x9E3779B97F4A7C15ULL;
    key = (key ^ (key >> 32) ^ other_hand) * 0xBF58476D1CE4E5B9ULL;
    key = (key ^ (key >> 29) ^ table) * 0x94D049BB133111EBULL;
    return (key ^ (key >> 31) ^ (exact ? 2 * race : 0) ^ (generation << 8)) * 0x9E3779B97F4A7C15ULL;
}

// Short of the deal's end, each captured card stands in for a share of most cards.
static inline int search_gain(Move move, Pile table, int exact) {
    return POINT * move_points(move, table) + (exact ? 0 : CARD_WORTH * move_cards(move));
}

static inline int promise_of(Move move, Pile table) {
    return move.taken ? 8 * move_points(move, table) + move_cards(move) : -points_of(move.card);
}

// What the mover gains from here on. `cards` and `other_cards` count those captured so far.
static int alpha_beta(Pile hand, Pile other_hand, Pile table, int ply, int cards, int other_cards, int alpha, int beta,
                      int exact) {
    if (ply == PLIES) return POINT * (most_cards_lead(cards) - points_of(table));
    if (ply == horizon) return 0;

    uint64_t key = key_of(hand, other_hand, table, cards, other_cards, exact);
    Entry *entry = &transpositions[key >> (64 - TABLE_BITS)];
    int lower = -INFINITE, upper = INFINITE, hint = -1;
    if (entry->key == key) {
        lower = entry->lower;
        upper = entry->upper;
        hint = entry->best;
        if (lower >= beta || lower == upper) return lower;
        if (upper <= alpha) return upper;
        if (lower > alpha) alpha = lower;
        if (upper < beta) beta = upper;
    }

    Move moves[MAX_MOVES];
    int promise[MAX_MOVES];
    int count = list_moves(hand, table, moves), best = -INFINITE, best_at = 0, first_alpha = alpha;
    for (int at = 0; at < count; at++) promise[at] = at == hint ? INFINITE : promise_of(moves[at], table);
    for (int tried = 0; tried < count && best < beta; tried++) {
        int next = 0;
        for (int at = 1; at < count; at++)
            if (promise[at] > promise[next]) next = at;
        promise[next] = -INFINITE;
        Move move = moves[next];
        int gain = search_gain(move, table, exact);
        int value = gain - alpha_beta(other_hand, hand - move.card, table_after(move, table), ply + 1, other_cards,
                                      cards + move_cards(move), gain - beta, gain - alpha, exact);
        if (value > best) {
            best = value;
            best_at = next;
        }
        if (value > alpha) alpha = value;
    }
    if (best > first_alpha) lower = best;
    if (best < beta) upper = best;
    *entry = (Entry){key, lower, upper, best_at};
    return best;
}

// What `move` is worth to the mover from here on, searching `depth` cards.
static int move_value(const State *state, Move move, int depth) {
    int mover = mover_of(state), round_end = (state->ply / ROUND_PLIES + 1) * ROUND_PLIES;
    int exact = round_end == PLIES && state->ply + depth >= PLIES;
    horizon = state->ply + depth < round_end ? state->ply + depth : round_end;
    return search_gain(move, state->table, exact) -
           alpha_beta(state->hand[!mover], state->hand[mover] - move.card, table_after(move, state->table),
                      state->ply + 1, state->cards[!mover], state->cards[mover] + move_cards(move), -INFINITE, INFINITE,
                      exact);
}

// The points that the mover gains over the other seat in the rest of the last round.
static int solve(const State *state) {
    int mover = mover_of(state);
    horizon = PLIES;
    generation++;
    int value = alpha_beta(state->hand[mover], state->hand[!mover], state->table, state->ply, state->cards[mover],
                           state->cards[!mover], -INFINITE, INFINITE, 1);
    return value / POINT;
}
