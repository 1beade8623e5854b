// Two-player Tablić on rank counts. The buffers are fixed, so keep it off huge tables.
#pragma once
#include <stdint.h>
#include <string.h>

// A pile holds one nibble for each rank (A to K), then a flag nibble each for the 2C and the 10D.
typedef uint64_t Pile;
#define RANK_NIBBLES 0x000FFFFFFFFFFFFFULL
#define SCORING_NIBBLES 0x0FFFFFF00000000FULL
#define BORROW_GUARDS 0x0888888888888888ULL
#define TWO_OF_CLUBS (1ULL << 52)
#define TEN_OF_DIAMONDS (1ULL << 56)
#define WHOLE_DECK (0x0004444444444444ULL | TWO_OF_CLUBS | TEN_OF_DIAMONDS)
#define ONE(rank) (1ULL << (4 * (rank)))
#define COUNT(pile, rank) ((int)((pile) >> (4 * (rank))) & 15)

enum { ACE = 0, TWO = 1, TEN = 9, RANKS = 13, HIGHEST_VALUE = 14, HIGH_ACE = 11 };
enum { HAND_SIZE = 6, ROUND_PLIES = 12, PLIES = 48, HALF_THE_CARDS = 26, MOST_CARDS_POINTS = 3, DEALER = 1 };
enum { MAX_MOVES = 4096, MAX_CAPTURES = MAX_MOVES / 8, MAX_GROUPS = 128 };

static const int VALUE[RANKS] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14};

typedef struct {
    Pile card, taken;
} Move;

typedef struct {
    Pile hand[2], table, stock;
    int ply, cards[2], points[2];
} State;

static uint64_t rng_state = 1;

// SplitMix64.
static inline uint64_t random_word(void) {
    uint64_t word = rng_state += 0x9E3779B97F4A7C15ULL;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL;
    return word ^ (word >> 31);
}

static inline double random_fraction(void) { return (random_word() >> 11) * 0x1p-53; }

static inline int nibble_sum(Pile pile) {
    Pile byte_sums = (pile & 0x0F0F0F0F0F0F0F0FULL) + ((pile >> 4) & 0x0F0F0F0F0F0F0F0FULL);
    return (byte_sums * 0x0101010101010101ULL) >> 56;
}

static inline int size_of(Pile pile) { return nibble_sum(pile & RANK_NIBBLES); }
static inline int points_of(Pile pile) { return nibble_sum(pile & SCORING_NIBBLES); }
static inline int lowest_rank(Pile pile) { return __builtin_ctzll(pile) >> 2; }
static inline int mover_of(const State *state) { return state->ply & 1; }

static inline int holds(Pile pile, Pile part) {
    return (((pile | BORROW_GUARDS) - part) & BORROW_GUARDS) == BORROW_GUARDS;
}

// `part` with the 2C as one of its twos and the 10D as one of its tens, where `source` has them.
static inline Pile with_scoring_cards(Pile part, Pile source) {
    return part | (COUNT(part, TWO) ? source & TWO_OF_CLUBS : 0) | (COUNT(part, TEN) ? source & TEN_OF_DIAMONDS : 0);
}

// The parts of the table by their value, with every ace as 1 (LOW) or with their one ace as 11 (HIGH).
enum { LOW, HIGH };
typedef struct {
    Pile piles[2][HIGHEST_VALUE + 1][MAX_GROUPS];
    int count[2][HIGHEST_VALUE + 1];
} Groups;

static void extend_groups(Groups *groups, Pile rest, Pile part, int part_value) {
    while (rest) {
        int rank = lowest_rank(rest), value = part_value + VALUE[rank];
        if (value > HIGHEST_VALUE) return;
        Pile group = part + ONE(rank);
        groups->piles[LOW][value][groups->count[LOW][value]++] = group;
        int high_value = value + HIGH_ACE - 1;
        if (high_value <= HIGHEST_VALUE && COUNT(group, ACE) == 1)
            groups->piles[HIGH][high_value][groups->count[HIGH][high_value]++] = group;
        extend_groups(groups, rest - ONE(rank), group, value);
        rest &= ~(15 * ONE(rank));
    }
}

static inline void find_groups(Groups *groups, Pile table) {
    memset(groups->count, 0, sizeof groups->count);
    extend_groups(groups, table & RANK_NIBBLES, 0, 0);
}

// Adds to the `found` piles in `out` each new union of `part` with groups that fit in `rest`. Returns the new count.
static int unite(const Pile *groups, int count, Pile rest, Pile part, Pile *out, int found) {
    for (int at = 0; at < count; at++) {
        if (!holds(rest, groups[at])) continue;
        Pile united = part + groups[at];
        int seen = 0;
        for (int earlier = 0; earlier < found; earlier++) seen |= out[earlier] == united;
        if (!seen && found < MAX_CAPTURES) out[found++] = united;
        found = unite(groups + at, count - at, rest - groups[at], united, out, found);
    }
    return found;
}

// The aces of one capture are all low or all high.
static inline int list_captures(const Groups *groups, Pile table, int rank, Pile *out) {
    int value = rank == ACE ? HIGH_ACE : VALUE[rank];
    int lows = groups->count[LOW][value], highs = groups->count[HIGH][value], found = 0, count = 0;
    if (!lows && !highs) return 0;
    const Pile *low = groups->piles[LOW][value], *high = groups->piles[HIGH][value];
    if (rank != ACE && !highs) return unite(low, lows, table & RANK_NIBBLES, 0, out, 0);
    if (rank != ACE) found = unite(low, lows, table & RANK_NIBBLES, 0, out, 0);

    Pile without_low_aces[2 * MAX_GROUPS];
    for (int at = 0; at < lows; at++)
        if (!COUNT(low[at], ACE)) without_low_aces[count++] = low[at];
    for (int at = 0; at < highs; at++) without_low_aces[count++] = high[at];
    return unite(without_low_aces, count, table & RANK_NIBBLES, 0, out, found);
}

// Moves up to suit. A capture banks the 2C and the 10D when it can, which never loses margin.
static int list_moves(Pile hand, Pile table, Move *out) {
    Groups groups;
    Pile captures[MAX_CAPTURES];
    int count = 0;
    find_groups(&groups, table);
    for (Pile rest = hand & RANK_NIBBLES; rest;) {
        int rank = lowest_rank(rest), found = list_captures(&groups, table, rank, captures);
        Pile card = with_scoring_cards(ONE(rank), hand);
        for (int at = 0; at < found; at++) out[count++] = (Move){card, with_scoring_cards(captures[at], table)};
        if (card != ONE(rank) && COUNT(hand, rank) > 1) out[count++] = (Move){ONE(rank), 0};
        out[count++] = (Move){card, 0};
        rest &= ~(15 * ONE(rank));
    }
    return count;
}

static inline int move_points(Move move, Pile table) {
    return move.taken ? points_of(move.card + move.taken) + (move.taken == table) : 0;
}

static inline int move_cards(Move move) { return move.taken ? 1 + size_of(move.taken) : 0; }
static inline Pile table_after(Move move, Pile table) { return move.taken ? table - move.taken : table + move.card; }

static inline int most_cards_lead(int cards) {
    return cards > HALF_THE_CARDS ? MOST_CARDS_POINTS : cards < HALF_THE_CARDS ? -MOST_CARDS_POINTS : 0;
}

static Pile draw_rank(Pile *source, int rank) {
    Pile card = with_scoring_cards(ONE(rank), *source);
    if (random_word() % COUNT(*source, rank)) card = ONE(rank);
    *source -= card;
    return card;
}

static Pile draw(Pile *source, int count) {
    Pile drawn = 0;
    while (count--) {
        int place = random_word() % size_of(*source), rank = 0;
        while ((place -= COUNT(*source, rank)) >= 0) rank++;
        drawn += draw_rank(source, rank);
    }
    return drawn;
}

// Plays one card; the caller deals. The last card also settles the leftovers and most cards.
static void play(State *state, Move move) {
    int mover = state->ply++ & 1;
    state->hand[mover] -= move.card;
    state->points[mover] += move_points(move, state->table);
    state->cards[mover] += move_cards(move);
    state->table = table_after(move, state->table);
    if (state->ply < PLIES) return;

    state->points[DEALER] += points_of(state->table);
    state->cards[DEALER] += size_of(state->table);
    state->table = 0;
    if (state->cards[0] != HALF_THE_CARDS) state->points[state->cards[0] < HALF_THE_CARDS] += MOST_CARDS_POINTS;
}
