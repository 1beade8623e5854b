/* Seeded random calls to the library, good and bad, for the sanitizers. `make sanitize-lib` runs it.
 *
 * It is linked with --wrap for each way in which the library gets memory or a thread, so that any of them can fail.
 */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tablic.h>

#define REQUIRE(truth) \
    ((truth) ? (void)0 : (fprintf(stderr, "line %d, step %d: %s\n", __LINE__, step, #truth), exit(1)))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(array) ((array)[below(COUNT(array))])

enum { STEPS = 60000, RULES = 8, GAMES = 8, MOST_MOVES = 4096, LAST_ERROR = TABLIC_STOPPED };

size_t tb_game_size(void);

static int step;
static uint64_t seed = 1;
static atomic_int allocations_left = -1; /* the next one fails at 0 */
static int times_seen[LAST_ERROR + 1];
static tablic_rules *rules[RULES];
static tablic_game *games[GAMES];
static tablic_engine *engine;

static bool fails(void) { return allocations_left >= 0 && allocations_left-- == 0; }
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
void *__wrap_malloc(size_t size) { return fails() ? NULL : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return fails() ? NULL : __real_calloc(count, size); }
void *__wrap_realloc(void *block, size_t size) { return fails() ? NULL : __real_realloc(block, size); }
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *settings, void *(*run)(void *), void *argument) {
    return fails() ? 11 : __real_pthread_create(thread, settings, run, argument);
}

static uint64_t word(void) { return seed ^= seed << 13, seed ^= seed >> 7, seed ^= seed << 17; }
static int below(size_t bound) { return (int)(word() % bound); }
static bool rarely(void) { return below(25) == 0; }
static int number(int usual) { return rarely() ? PICK(((int[]){-2, -1, 4, 52, 9999, INT32_MIN, INT32_MAX})) : usual; }
static tablic_cards cards(tablic_cards usual) {
    return rarely() ? word() : rarely() ? usual ^ 1ULL << below(53) : usual;
}
#define MAYBE(pointer) (below(100) ? (pointer) : NULL)

static tablic_cards some_cards(int count, tablic_cards taken) {
    tablic_cards drawn = 0;
    while (__builtin_popcountll(drawn) < count && (drawn | taken) << 12 != ~0ULL << 12) {
        drawn |= 1ULL << below(52) & ~taken;
    }
    return drawn;
}

static int noted(int error) {
    REQUIRE(0 <= error && error <= LAST_ERROR && tablic_error_text(error));
    times_seen[error]++;
    return error;
}

static int try_rules(void) {
    static const char *const words[] = {
        "tablic", "tablanette", "tablic-classic", "players=3", "players=4", "show_bottom=yes", "jack_value=0",
        "jack_takes_table=no", "card_points=no most_cards=0 clearing_bonus=0", "bury_jacks=1 show_bottom=1",
        "target=0", "=", "\xff"};
    char text[200] = "";
    for (int left = below(4); left >= 0; left--) strcat(strcat(text, words[below(*text ? COUNT(words) : 4)]), " ");
    tablic_rules *made = NULL;
    int error = tablic_rules_new(MAYBE(text), MAYBE(&made));
    REQUIRE(!error == (made != NULL));
    tablic_rules_free(made);
    return error;
}

static int make_game(tablic_game **slot) {
    const tablic_rules *chosen = MAYBE(PICK(rules));
    tablic_game *made = NULL;
    tablic_position position = tablic_default_position();
    uint8_t deck[52];
    int error, kind = below(6);
    position.table = cards(some_cards(kind == 1 ? 4 : below(4) ? below(7) : below(45), 0));
    position.hand = cards(some_cards(1 + below(6), position.table));
    if (kind == 0) {
        for (int at = 0; at < 52; at++) deck[at] = (uint8_t)((at * 7 + step) % 52);
        deck[below(52)] += below(4) ? 0 : (uint8_t)word();
        error = tablic_game_from_deck(chosen, MAYBE(deck), cards(0), MAYBE(&made));
    } else if (kind == 1) {
        error = tablic_game_follow(chosen, number(below(2)), position.table, cards(0), cards(0), MAYBE(&made));
    } else if (kind <= 3) {
        if (below(2)) position.played = cards(some_cards(below(45), position.table | position.hand));
        position.known[below(4)] = cards(0), position.known_stock = cards(0), position.reserved[below(8)] = rarely();
        position.seat = number(below(3) - 1), position.last_capture = number(-1);
        if (!below(4)) for (int side = 0; side < 3; side++) position.captured[side] = number(below(20));
        if (!below(4)) for (int side = 0; side < 3; side++) position.points[side] = number(below(12));
        error = tablic_game_from_position(chosen, MAYBE(&position), MAYBE(&made));
    } else if (kind == 4) {
        error = tablic_game_deal(chosen, word(), MAYBE(&made));
    } else {
        error = tablic_game_copy(PICK(games), MAYBE(&made));
    }
    REQUIRE(!error == (made != NULL));
    if (made) tablic_game_free(*slot), *slot = made;
    return error;
}

static int play(tablic_game *game) {
    static tablic_move moves[MOST_MOVES];
    size_t count = 0;
    tablic_move move = {below(52), 0};
    if (__builtin_popcountll(tablic_game_table(game)) > 16) return tablic_game_undo(game);
    if (!noted(tablic_game_moves(game, below(2), moves, rarely() ? 1 : MOST_MOVES, MAYBE(&count))) && count) {
        move = moves[below(count)];
        REQUIRE(tablic_game_check(game, move) == TABLIC_OK);
    } else if (below(2)) {
        move.taken = tablic_game_table(game) & 15ULL << (move.card & ~3);
    }
    move.card = number(move.card), move.taken = cards(move.taken);
    int verdict = tablic_game_check(game, move), error = tablic_game_play(game, move);
    REQUIRE(error == verdict || error == TABLIC_FIXED_POSITION);
    return error;
}

static int search(const tablic_game *game) {
    tablic_options options = tablic_default_options();
    tablic_result result, untouched;
    bool solves = !below(4);
    memset(&result, 7, sizeof result), memset(&untouched, 7, sizeof result);
    options.seed = word(), options.every_move = !below(3), options.threads = number(1 + rarely());
    options.seconds = rarely() ? PICK(((double[]){NAN, -1, INFINITY, 1e-300})) : 0.02;
    options.nodes = number(below(3) ? 1 + below(600) : 0), options.effort = number(below(2) * below(300));
    options.depth = number(below(3)), options.level = number(0), options.reserved[below(8)] = rarely();
    options.search = number(below(4)), options.objective = below(3), options.opponent = below(3);
    if (!below(6)) options.level = 1 + below(5), options.nodes = options.effort = options.depth = 0;
    if (__builtin_popcountll(tablic_game_table(game)) > 16) options.every_move = solves = false;
    int error = (solves ? tablic_solve : tablic_best_move)(MAYBE(engine), game, MAYBE(&options), MAYBE(&result));
    if (error) return REQUIRE(!memcmp(&result, &untouched, sizeof result)), error;
    REQUIRE(tablic_game_check(game, result.best) == TABLIC_OK && isfinite(result.value));
    REQUIRE((result.move_count > 0) == options.every_move && (result.exact || !solves));
    for (size_t at = 0; at < result.move_count; at++) REQUIRE(!tablic_game_check(game, result.moves[at].move));
    return error;
}

static int use_game(tablic_game *game) {
    int32_t scores[] = {number(below(260)), below(100), below(100)};
    int action = below(100), seat = number(below(2));
    REQUIRE(tablic_game_score(game, seat) >= -1 && tablic_game_match_score(game, seat) >= -1);
    REQUIRE(!(tablic_game_hand(game, seat) & tablic_game_table(game)));
    if (action < 2 || (tablic_game_needs_hand(game) && action < 70)) {
        return tablic_game_receive(game, cards(some_cards(rarely() ? 4 : 6, tablic_game_table(game))));
    }
    if (action < 4) return tablic_game_set_match_scores(game, MAYBE(scores), 2 + rarely());
    return action < 10 ? tablic_game_undo(game) : action < 22 ? search(game) : play(game);
}

static void call_at_random(void) {
    char before[4096];
    tablic_game **slot = &PICK(games), *game = MAYBE(*slot);
    if (game) memcpy(before, game, tb_game_size());
    allocations_left = rarely() ? below(4) : -1;
    if (!below(500)) {
        tablic_engine *made = NULL;
        if (!noted(tablic_engine_new(MAYBE(&made)))) tablic_engine_free(engine), engine = made;
    }
    bool is_idle = !game || tablic_game_is_over(game) || tablic_game_turn(game) < 0;
    int error = !below(300) ? try_rules() : !below(is_idle ? 3 : 150) ? make_game(slot) : use_game(game);
    if (noted(error) && game) REQUIRE(!memcmp(before, game, tb_game_size()));
    allocations_left = -1;
}

/* Of a new engine's first search. After the failure it gives what any other engine does. */
static void fail_each_allocation(const tablic_game *game) {
    tablic_options options = tablic_default_options();
    tablic_result expected, found;
    options.nodes = 3000, options.threads = 2, options.every_move = true;
    REQUIRE(!tablic_best_move(engine, game, &options, &expected));
    for (int before = 0, unused = -1; unused < 0; before++) {
        tablic_engine *fresh;
        REQUIRE(!tablic_engine_new(&fresh));
        allocations_left = before;
        int error = noted(tablic_best_move(fresh, game, &options, &found));
        unused = allocations_left, allocations_left = -1;
        REQUIRE(!error || error == TABLIC_NO_MEMORY || error == TABLIC_NO_THREAD);
        REQUIRE((!error || !tablic_best_move(fresh, game, &options, &found)) && found.value == expected.value);
        tablic_engine_free(fresh);
    }
}

typedef struct {
    tablic_game *game;
    int (*call)(tablic_engine *, const tablic_game *, const tablic_options *, tablic_result *);
    tablic_result result;
    int error;
} Errand;

static void *think_for_ever(void *address) {
    Errand *errand = address;
    tablic_options options = tablic_default_options();
    options.seconds = 1e6, options.threads = 2, options.search = TABLIC_MINIMAX;
    do errand->error = errand->call(engine, errand->game, &options, &errand->result);
    while (errand->error == TABLIC_BUSY);
    return NULL;
}

/* On the stack that the header asks for. The engine is busy until it is stopped. */
static int stopped(Errand *errand) {
    tablic_options quick = tablic_default_options();
    tablic_result result;
    pthread_attr_t settings;
    pthread_t thread;
    quick.depth = 1;
    REQUIRE(!tablic_engine_stop(engine) && !pthread_attr_init(&settings));
    REQUIRE(!pthread_attr_setstacksize(&settings, 256 << 10));
    REQUIRE(!pthread_create(&thread, &settings, think_for_ever, errand));
    while (noted(tablic_best_move(engine, errand->game, &quick, &result)) != TABLIC_BUSY) {}
    while (!tablic_engine_stop(engine)) {}
    REQUIRE(!pthread_join(thread, NULL));
    return noted(errand->error);
}

int main(void) {
    static const char *const texts[RULES] = {
        "tablic players=4", "tablic show_bottom=yes", "tablic-classic players=3 must_capture=yes", "tablanette",
        "tablanette-classic target=40", "tablic", "tablic most_cards=50 multiple_groups=no", "tablanette players=3"};
    REQUIRE(tb_game_size() <= 4096 && !tablic_engine_new(&engine));
    for (int at = 0; at < RULES; at++) REQUIRE(!tablic_rules_new(texts[at], &rules[at]));
    for (step = 0; step < STEPS; step++) call_at_random();

    Errand errand = {.call = tablic_solve};
    REQUIRE(!tablic_game_deal(rules[0], 1, &errand.game));
    fail_each_allocation(errand.game);
    REQUIRE(stopped(&errand) == TABLIC_STOPPED);
    errand.call = tablic_best_move;
    REQUIRE(stopped(&errand) == TABLIC_OK && !tablic_game_check(errand.game, errand.result.best));

    /* These need a caller in Python, damaged weights or a table that takes too long here. */
    times_seen[TABLIC_BAD_BELIEFS] = times_seen[TABLIC_BAD_WEIGHTS] = times_seen[TABLIC_TOO_MANY_MOVES] = 1;
    int missed = 0;
    for (int error = 0; error <= LAST_ERROR; error++) {
        if (!times_seen[error]) missed = fprintf(stderr, "never met: %s\n", tablic_error_text(error));
    }
    tablic_game_free(errand.game), tablic_engine_free(engine);
    for (int at = 0; at < GAMES; at++) tablic_game_free(games[at]);
    for (int at = 0; at < RULES; at++) tablic_rules_free(rules[at]);
    printf("%d random calls, of which %d succeeded\n", STEPS, times_seen[TABLIC_OK]);
    return missed != 0;
}
