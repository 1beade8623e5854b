// What __init__.py calls. It holds one game, so one process serves one game at a time.
#include "bots.h"

typedef struct {
    Pile table, hands[PLIES / HAND_SIZE];
} Deck;

static Game current_game;
static Deck current_deck;

static Deck shuffle(void) {
    Pile stock = WHOLE_DECK;
    Deck deck = {.table = draw(&stock, 4)};
    for (int hand = 0; hand < PLIES / HAND_SIZE; hand++) deck.hands[hand] = draw(&stock, HAND_SIZE);
    return deck;
}

static void deal_if_due(Game *game, const Deck *deck) {
    State *state = &game->state;
    if (state->ply == 0) {
        *state = (State){.table = deck->table, .stock = WHOLE_DECK - deck->table};
        reset_odds(game);
    }
    if (state->ply % ROUND_PLIES == 0 && state->ply < PLIES) {
        for (int seat = 0; seat < 2; seat++) {
            state->hand[seat] = deck->hands[state->ply / HAND_SIZE + seat];
            state->stock -= state->hand[seat];
        }
    }
}

void baseline_start(const Deck *deck, uint64_t seed) {
    current_deck = *deck;
    current_game = (Game){0};
    rng_state = seed;
    deal_if_due(&current_game, &current_deck);
}

void baseline_play(Pile card, Pile taken) {
    play_and_infer(&current_game, (Move){card, taken});
    deal_if_due(&current_game, &current_deck);
}

void baseline_pick(Method method, int worlds, int depth, Move *out) {
    *out = choose(&current_game, (Bot){method, worlds, depth});
}

int baseline_solve(void) {
    const State *state = &current_game.state;
    return state->points[mover_of(state)] - state->points[!mover_of(state)] + solve(state);
}

// Plays fresh deals with both seats random or greedy, and adds up each seat's points.
void baseline_playouts(Method method, int deals, long *sums) {
    while (deals--) {
        Deck deck = shuffle();
        Game game = {0};
        State *state = &game.state;
        while (state->ply < PLIES) {
            Move moves[MAX_MOVES];
            deal_if_due(&game, &deck);
            int count = list_moves(state->hand[mover_of(state)], state->table, moves);
            int best = method == RANDOM ? random_word() % count : 0;
            for (int at = 1; at < count && method == GREEDY; at++)
                if (greedy_score(moves[at], state->table) > greedy_score(moves[best], state->table)) best = at;
            play(state, moves[best]);
        }
        sums[0] += state->points[0];
        sums[1] += state->points[1];
    }
}
