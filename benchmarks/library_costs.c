/* Times and weighs the C library for library_costs.py, which says what each measure is. Linux only. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tablic.h>
#include <time.h>
#include <unistd.h>

enum { PLIES = 48, OPEN_GAMES = 10000, MOVES = 1000000 };

static tablic_rules *rules;
static tablic_engine *engine;

static void check(int error) {
    if (error) fprintf(stderr, "%s\n", tablic_error_text(error)), exit(EXIT_FAILURE);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

/* All the memory that the process has touched, the library's code included. */
static long resident_bytes(void) {
    char line[256];
    long kilobytes = 0;
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    while (fgets(line, sizeof line, file) && sscanf(line, "Rss: %ld", &kilobytes) != 1) {}
    fclose(file);
    return 1024 * kilobytes;
}

static tablic_move best(const tablic_game *game, int depth, int nodes, int effort) {
    tablic_options options = tablic_default_options();
    tablic_result result;
    options.depth = depth, options.nodes = nodes, options.effort = effort;
    check(tablic_best_move(engine, game, &options, &result));
    return result.best;
}

/* The seconds for a move: the least of some passes over every position of some deals that the evaluator played. */
static void time_moves(int deals, int passes, int depth, int nodes) {
    tablic_game **games = calloc(deals * PLIES, sizeof *games);
    double least = 1e9;
    for (int at = 0; at < deals * PLIES; at++) {
        if (at % PLIES == 0) {
            check(tablic_game_deal(rules, at / PLIES, &games[at]));
        } else {
            check(tablic_game_copy(games[at - 1], &games[at]));
            check(tablic_game_play(games[at], best(games[at], 1, 0, 0)));
        }
    }
    for (; passes; passes--) {
        double start = now();
        for (int at = 0; at < deals * PLIES; at++) best(games[at], depth, nodes, 0);
        if (now() - start < least) least = now() - start;
    }
    printf("%g\n", least / (deals * PLIES));
}

static void weigh_first_move(int depth, int effort) {
    tablic_game *game;
    check(tablic_game_deal(rules, 0, &game));
    long before = resident_bytes();
    check(tablic_engine_new(&engine));
    best(game, depth, 0, effort);
    printf("%ld\n", resident_bytes() - before);
}

/* The bytes of a game, and the growth over a million moves that follow as many to warm up. */
static void weigh_games(void) {
    static tablic_game *games[OPEN_GAMES];
    long before = resident_bytes();
    for (int at = 0; at < OPEN_GAMES; at++) check(tablic_game_deal(rules, at, &games[at]));
    printf("%ld\n", (resident_bytes() - before) / OPEN_GAMES);
    for (int move = 0; move < 2 * MOVES; move++) {
        tablic_game **game = &games[move % OPEN_GAMES];
        if (move == MOVES) before = resident_bytes();
        if (tablic_game_is_over(*game)) tablic_game_free(*game), check(tablic_game_deal(rules, move, game));
        check(tablic_game_play(*game, move % 20 ? best(*game, 1, 0, 0) : best(*game, 0, 0, 300)));
    }
    printf("%ld\n", resident_bytes() - before);
}

int main(int count, char **words) {
    check(tablic_rules_new("tablic", &rules));
    if (count == 4 && !strcmp(words[1], "first")) return weigh_first_move(atoi(words[2]), atoi(words[3])), 0;
    check(tablic_engine_new(&engine));
    if (count == 6) time_moves(atoi(words[2]), atoi(words[3]), atoi(words[4]), atoi(words[5]));
    else weigh_games();
    return 0;
}
