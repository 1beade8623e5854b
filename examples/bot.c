/* A bot that follows a deal on someone else's server, and that server. With the library installed (docs/c.md):
 *
 *     cc bot.c $(pkg-config --cflags --libs tablic) -o bot && ./bot
 */
#include <stdio.h>
#include <stdlib.h>
#include <tablic.h>

enum { BOT_SEAT = 1 };

static void check(int error) {
    if (!error) return;
    fprintf(stderr, "bot: %s\n", tablic_error_text(error));
    exit(EXIT_FAILURE);
}

static tablic_move choose(tablic_engine *engine, const tablic_game *game, int level) {
    tablic_options options = tablic_default_options();
    tablic_result result;
    options.level = level;
    check(tablic_best_move(engine, game, &options, &result));
    return result.best;
}

int main(void) {
    tablic_rules *rules;
    tablic_engine *engine;
    tablic_game *server, *bot;
    check(tablic_rules_new("tablic", &rules));
    check(tablic_engine_new(&engine));

    /* The server knows every card. The bot is told only the table, its own cards and the moves. */
    check(tablic_game_deal(rules, 7, &server));
    check(tablic_game_follow(rules, BOT_SEAT, tablic_game_table(server), 0, 0, &bot));
    while (!tablic_game_is_over(server)) {
        if (tablic_game_needs_hand(bot)) check(tablic_game_receive(bot, tablic_game_hand(server, BOT_SEAT)));
        tablic_move move = tablic_game_turn(server) == BOT_SEAT ? choose(engine, bot, TABLIC_STRONG)
                                                                : choose(engine, server, TABLIC_BEGINNER);
        check(tablic_game_play(server, move));
        check(tablic_game_play(bot, move));
    }
    printf("beginner %d, bot %d\n", tablic_game_score(server, 0), tablic_game_score(server, BOT_SEAT));

    tablic_game_free(bot);
    tablic_game_free(server);
    tablic_engine_free(engine);
    tablic_rules_free(rules);
    return EXIT_SUCCESS;
}
