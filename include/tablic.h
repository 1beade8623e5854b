/* libtablic: the rules of Tablić and Tablanette, and an engine that plays them. C99, or C++.
 *
 *     cc bot.c $(pkg-config --cflags --libs tablic)
 *
 * Errors. A function that can fail returns TABLIC_OK or an error code, and after an error it has changed nothing. The
 * functions that only read a game give -1, or no cards, for a null pointer or a number out of range. The library never
 * prints, exits or aborts.
 *
 * Threads. Rules never change, so any number of threads may share them. Give each thread an engine of its own, and
 * 256 KB of stack. Threads may read and search one game at once, as long as none changes it.
 *
 * Later versions. A struct keeps its size, and a new field takes the place of `reserved` words, with 0 as its default.
 * So start from tablic_default_options() and tablic_default_position(). New codes and choices come after the old ones.
 */
#ifndef TABLIC_H
#define TABLIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TABLIC_VERSION "0.2.0"

/* The version of the library that is running. */
const char *tablic_version(void);

/* ---- Errors ---- */

enum {
    TABLIC_OK,
    TABLIC_NULL_POINTER,
    TABLIC_NO_MEMORY,
    TABLIC_NO_THREAD,
    TABLIC_BUSY,
    TABLIC_BAD_WEIGHTS,
    /* Rules */
    TABLIC_UNKNOWN_PRESET,
    TABLIC_UNKNOWN_RULE,
    TABLIC_REPEATED_RULE,
    TABLIC_BAD_RULE_VALUE,
    TABLIC_BOTTOM_RESHUFFLED,
    TABLIC_BOTTOM_BURIED,
    TABLIC_IDLE_JACK,
    TABLIC_NOTHING_SCORES,
    /* Setting up a game */
    TABLIC_BAD_CARD,
    TABLIC_BAD_SEAT,
    TABLIC_CARD_TWICE,
    TABLIC_BAD_OPENING,
    TABLIC_BAD_BURIED,
    TABLIC_BAD_BOTTOM,
    TABLIC_BAD_HAND_SIZE,
    TABLIC_BAD_COUNTS,
    TABLIC_BAD_CAPTURED,
    TABLIC_BAD_POINTS,
    TABLIC_BAD_MATCH_SCORES,
    /* Playing */
    TABLIC_DEAL_OVER,
    TABLIC_MATCH_OVER,
    TABLIC_NOT_IN_HAND,
    TABLIC_NOT_ON_TABLE,
    TABLIC_NO_CAPTURE,
    TABLIC_MUST_CAPTURE,
    TABLIC_NOTHING_TO_UNDO,
    TABLIC_HAND_DUE,
    TABLIC_NO_HAND_DUE,
    TABLIC_HIDDEN_HAND,
    TABLIC_FIXED_POSITION,
    TABLIC_TOO_MANY_MOVES,
    TABLIC_NO_ROOM,
    /* Searching */
    TABLIC_BAD_SECONDS,
    TABLIC_BAD_NODES,
    TABLIC_BAD_EFFORT,
    TABLIC_BAD_DEPTH,
    TABLIC_BAD_THREADS,
    TABLIC_BAD_CHOICE,
    TABLIC_RESERVED_IN_USE,
    TABLIC_LEVEL_CONFLICT,
    TABLIC_NO_MATCH_SCORES,
    TABLIC_BAD_BELIEFS,
    TABLIC_THREE_SIDES,
    TABLIC_NOT_OPEN,
    TABLIC_OUT_OF_NODES,
    TABLIC_OUT_OF_TIME,
    TABLIC_STOPPED
};

/* The cause of an error as a sentence, for any number. It is never null, and needs no freeing. */
const char *tablic_error_text(int error);

/* ---- Cards ---- */

/* A card is 4 * rank + suit, with the ranks A 2 ... 10 J Q K and the suits C D H S counted from 0. So the ace of clubs
 * is 0, and the king of spades 51. A set of cards has a bit for each. */
typedef uint64_t tablic_cards;

typedef struct {
    int32_t card;
    tablic_cards taken; /* from the table; none if the card is laid */
} tablic_move;

/* ---- Rules ---- */

typedef struct tablic_rules tablic_rules;

/* `text` is a preset (tablic, tablic-classic, tablanette or tablanette-classic) and then any house rules, as in
 * "tablic players=4 must_capture=yes". Rules take about 120 KB, so make them once. They must outlive their games. */
int tablic_rules_new(const char *text, tablic_rules **rules);
void tablic_rules_free(tablic_rules *rules);

/* Seat 0 leads and the last seat deals. Seat s scores for side s % sides. */
int tablic_rules_players(const tablic_rules *rules);
int tablic_rules_sides(const tablic_rules *rules);

/* ---- Games ---- */

/* One deal: with every card known, followed from one seat, or a single position. */
typedef struct tablic_game tablic_game;

/* Shuffles and deals. A seed gives the same deck in every version, on every platform and in Python. */
int tablic_game_deal(const tablic_rules *rules, uint64_t seed, tablic_game **game);

/* Deals a deck of your own, in the order in which its cards appear: four to the table, then seat 0's whole hand, then
 * seat 1's, round after round. `buried` names the jacks that were put under the stock, where the rules do that. */
int tablic_game_from_deck(const tablic_rules *rules, const uint8_t deck[52], tablic_cards buried, tablic_game **game);

/* Follows a deal on someone else's server from `seat`. `table` is the opening table, and `bottom` the stock's shown
 * card, if any. Give the seat's cards to tablic_game_receive in each round, and every seat's moves to
 * tablic_game_play. */
int tablic_game_follow(
    const tablic_rules *rules, int seat, tablic_cards table, tablic_cards buried, tablic_cards bottom,
    tablic_game **game);
bool tablic_game_needs_hand(const tablic_game *game);
int tablic_game_receive(tablic_game *game, tablic_cards hand);

#define TABLIC_UNKNOWN (-1)
#define TABLIC_UNKNOWN_CARDS UINT64_MAX

/* What the seat to move knows. Only `hand` and `table` are needed; the engine averages over what is unknown. */
typedef struct {
    tablic_cards hand, table;
    tablic_cards played;      /* all the cards that have been captured */
    tablic_cards known[4];    /* some cards of each seat's hand */
    tablic_cards known_stock; /* some cards of the stock */
    int32_t seat;
    int32_t last_capture; /* a side */
    int32_t captured[3];  /* each side's number of cards */
    int32_t points[3];    /* each side's points in this deal, bonuses included */
    uint64_t reserved[8];
} tablic_position;

/* No cards, and all else unknown. */
tablic_position tablic_default_position(void);

/* A game that stays at this position: its moves can be listed, checked and searched, but not played. */
int tablic_game_from_position(const tablic_rules *rules, const tablic_position *position, tablic_game **game);

int tablic_game_copy(const tablic_game *game, tablic_game **copy);
void tablic_game_free(tablic_game *game);

/* Whether the last card has been played, or a bonus has won the match. True for a null pointer. */
bool tablic_game_is_over(const tablic_game *game);

/* These four give only what the game knows, and otherwise -1 or no cards. */
int tablic_game_turn(const tablic_game *game);
tablic_cards tablic_game_hand(const tablic_game *game, int seat);
tablic_cards tablic_game_table(const tablic_game *game);
/* The points so far. Leftovers and most cards are added after the last card. */
int tablic_game_score(const tablic_game *game, int side);

/* Writes the legal moves, and their number to `count`. `distinct` folds moves that differ only in suits that do not
 * score. If `moves` is null it only counts them, and if they exceed `capacity` it gives TABLIC_NO_ROOM. */
int tablic_game_moves(const tablic_game *game, bool distinct, tablic_move *moves, size_t capacity, size_t *count);

/* TABLIC_OK if the move is legal, or else the reason. It is quick on any table. */
int tablic_game_check(const tablic_game *game, tablic_move move);
int tablic_game_play(tablic_game *game, tablic_move move);
/* In a followed game, going back into the round before forgets the new hand. */
int tablic_game_undo(tablic_game *game);

/* Makes the deal part of a match, with each side's total before it. The engine then plays to win the match.
 * The deal goes round: in the next one, the seat and the side that were number 1 are number 0. */
int tablic_game_set_match_scores(tablic_game *game, const int32_t *scores, size_t sides);
/* A side's total: with this deal's points once it is finished, and until then with the bonuses that count at once. */
int tablic_game_match_score(const tablic_game *game, int side);
/* The side that has won the match, or -1. */
int tablic_game_winner(const tablic_game *game);

/* ---- Searching ---- */

/* The tables and threads that searches work in. One engine serves any number of games, under any rules. */
typedef struct tablic_engine tablic_engine;

int tablic_engine_new(tablic_engine **engine);
void tablic_engine_free(tablic_engine *engine);

/* From any thread: ends the running search, which gives its best move so far. A solve gives TABLIC_STOPPED.
 * Returns whether one was running. A stop does not carry over to a search that starts later. */
bool tablic_engine_stop(tablic_engine *engine);

enum { TABLIC_NO_LEVEL, TABLIC_BEGINNER, TABLIC_CASUAL, TABLIC_CLUB, TABLIC_EXPERT, TABLIC_STRONG, TABLIC_MASTER };
enum { TABLIC_AUTO };
enum { TABLIC_ROLLOUTS = 1, TABLIC_MINIMAX, TABLIC_EXPECTIMAX };
enum { TABLIC_FOR_POINTS = 1, TABLIC_FOR_MATCH };
enum { TABLIC_LIKE_ENGINE = 1, TABLIC_LIKE_GREEDY };

#define TABLIC_MAX_SECONDS 10000000
#define TABLIC_MAX_NODES 1000000000000000
#define TABLIC_MAX_EFFORT 10000000000000
#define TABLIC_MAX_DEPTH 48
#define TABLIC_MAX_THREADS 1024

/* A limit of 0 is no limit, and the first that is reached ends the search. With none a search takes 0.1 s at most.
 * Without `seconds`, the same options give the same result on every processor and number of threads. */
typedef struct {
    double seconds;
    int64_t nodes;      /* moves looked at */
    int64_t effort;     /* the nodes that a move may cost on average: the most strength for the time */
    uint64_t seed;
    int32_t depth;      /* cards to look ahead; 1 is the evaluator alone */
    int32_t threads;    /* from 1 */
    int32_t level;      /* TABLIC_BEGINNER to TABLIC_MASTER, in place of nodes, effort and depth */
    int32_t search;     /* TABLIC_AUTO for the strongest, TABLIC_ROLLOUTS, TABLIC_MINIMAX or TABLIC_EXPECTIMAX */
    int32_t objective;  /* TABLIC_AUTO for the match if its score is set, TABLIC_FOR_POINTS or TABLIC_FOR_MATCH */
    int32_t opponent;   /* TABLIC_AUTO to learn their style from the moves, TABLIC_LIKE_ENGINE or TABLIC_LIKE_GREEDY */
    bool every_move;    /* also value the other moves, which takes longer */
    uint64_t reserved[8];
} tablic_options;

tablic_options tablic_default_options(void);

typedef struct {
    tablic_move move;
    double value;      /* the final lead of the mover's side in this deal, in points */
    double error;      /* the standard error of `value` */
    double win_chance; /* of the match; NaN without its score */
    bool exact;        /* no sampling, estimate or bound went into `value` */
    bool bound;        /* the move is only known to be worth no more than `value` */
    uint64_t reserved[2];
} tablic_value;

typedef struct {
    tablic_move best;
    double value, error, win_chance; /* of the best move, as in tablic_value */
    int64_t nodes;
    int32_t depth;
    bool exact;
    bool plain; /* no network suits these rules or this table, so only points and cards were counted */
    /* With `every_move`: each distinct move, best first; after a solve, each legal move. The engine owns the list,
     * which lasts until its next search. Of over a million moves, a search lists only those that it tried. */
    const tablic_value *moves;
    size_t move_count;
    uint64_t reserved[8];
} tablic_result;

/* Searches for the seat to move, and sees only what that seat has seen. */
int tablic_best_move(
    tablic_engine *engine, const tablic_game *game, const tablic_options *options, tablic_result *result);

/* The exact result for two sides, with every hand and the stock's order open. The game must have been dealt, or be in
 * a last round of which all is known. It heeds `seconds`, `nodes`, `threads` and `every_move`, and has no limit by
 * default. A limit that runs out is an error. */
int tablic_solve(tablic_engine *engine, const tablic_game *game, const tablic_options *options, tablic_result *result);

#ifdef __cplusplus
}
#endif
#endif
