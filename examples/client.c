/* Starts `tablic engine` once, and asks it for two moves. For Linux, macOS and other POSIX systems.
 *
 *     cc -o client examples/client.c && ./client tablic engine
 */
#define _POSIX_C_SOURCE 200809L
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    FILE *requests, *replies;
    pid_t process;
} Engine;

static void fail(const char *message) {
    fprintf(stderr, "client: %s\n", message);
    exit(EXIT_FAILURE);
}

static Engine start_engine(char **command) {
    int requests[2], replies[2];
    if (pipe(requests) || pipe(replies)) fail("cannot make pipes");
    pid_t process = fork();
    if (process < 0) fail("cannot start a process");
    if (process == 0) {
        dup2(requests[0], STDIN_FILENO);
        dup2(replies[1], STDOUT_FILENO);
        for (int end = 0; end < 2; end++) {
            close(requests[end]);
            close(replies[end]);
        }
        execvp(command[0], command);
        perror(command[0]);
        _exit(127);
    }
    close(requests[0]);
    close(replies[1]);
    Engine engine = {fdopen(requests[1], "w"), fdopen(replies[0], "r"), process};
    if (!engine.requests || !engine.replies) fail("cannot open the pipes");
    return engine;
}

/* One line out and one line back. A move needs no unescaping; for the other replies, use a JSON library. */
static void print_best_move(Engine *engine, const char *hand, const char *table) {
    static const char key[] = "\"best\":\"";
    char *reply = NULL;
    size_t size = 0;
    fprintf(engine->requests, "{\"hand\": \"%s\", \"table\": \"%s\", \"nodes\": 20000, \"seed\": 0}\n", hand, table);
    if (fflush(engine->requests) || getline(&reply, &size, engine->replies) < 0) fail("the engine has stopped");
    const char *best = strstr(reply, key);
    if (!best) fail(reply);
    best += strlen(key);
    printf("hand %s, table %s: %.*s\n", hand, table, (int)strcspn(best, "\""), best);
    free(reply);
}

int main(int count, char **arguments) {
    if (count < 2) fail("name the engine's command, as in: client tablic engine");
    signal(SIGPIPE, SIG_IGN); /* Writing to an engine that has stopped then fails, and does not kill us. */
    Engine engine = start_engine(arguments + 1);

    print_best_move(&engine, "KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S");
    print_best_move(&engine, "QH 10D 3S", "4H 6C KD");

    fclose(engine.requests); /* The engine exits at the end of its input. */
    int status;
    return waitpid(engine.process, &status, 0) < 0 || status ? EXIT_FAILURE : EXIT_SUCCESS;
}
