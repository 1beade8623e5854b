/* System threads, and gates to wake them by. A gate lets one waiter through each time that it is opened. */
#ifndef TABLIC_THREADS_H
#define TABLIC_THREADS_H
#include "kernel/base/platform.h"

#define TB_STACK_SIZE ((size_t)4 << 20)

#if defined(__EMSCRIPTEN__)
/* A page has threads only with special headers, so there every call runs on one. */
typedef int tb_gate, tb_thread;
static inline int tb_most_threads(void) { return 1; }
static inline int tb_new_gate(tb_gate *gate) { return 1; }
static inline void tb_free_gate(tb_gate *gate) {}
static inline void tb_open_gate(tb_gate *gate) {}
static inline int tb_try_gate(tb_gate *gate) { return 1; }
static inline int tb_await_gate(tb_gate *gate, int milliseconds) { return 1; }
static inline int tb_start_thread(tb_thread *thread, void *(*run)(void *), void *argument) { return 0; }
static inline void tb_join_thread(tb_thread *thread) {}

#elif defined(_WIN32)
typedef HANDLE tb_gate;
typedef struct { HANDLE handle; void *(*run)(void *), *argument; } tb_thread;
static inline int tb_most_threads(void) {
    DWORD cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return cores > 4 ? (int)cores : 4;
}
static inline int tb_new_gate(tb_gate *gate) { return (*gate = CreateEventW(NULL, FALSE, FALSE, NULL)) != NULL; }
static inline void tb_free_gate(tb_gate *gate) { CloseHandle(*gate); }
static inline void tb_open_gate(tb_gate *gate) { SetEvent(*gate); }
static inline int tb_try_gate(tb_gate *gate) { return WaitForSingleObject(*gate, 0) == WAIT_OBJECT_0; }
static inline int tb_await_gate(tb_gate *gate, int milliseconds) {
    return WaitForSingleObject(*gate, milliseconds ? (DWORD)milliseconds : INFINITE) == WAIT_OBJECT_0;
}
static inline DWORD WINAPI tb_run_thread(void *thread) {
    return ((tb_thread *)thread)->run(((tb_thread *)thread)->argument) != NULL;
}
static inline int tb_start_thread(tb_thread *thread, void *(*run)(void *), void *argument) {
    thread->run = run, thread->argument = argument;
    thread->handle = CreateThread(NULL, TB_STACK_SIZE, tb_run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}
static inline void tb_join_thread(tb_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

#else
#include <pthread.h>
typedef struct { pthread_mutex_t mutex; pthread_cond_t opened; uint8_t shut; } tb_gate;
typedef pthread_t tb_thread;

/* Results do not depend on the number of threads, so more than there are cores would only cost memory. */
static inline int tb_most_threads(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 4 ? (int)cores : 4;
}
static inline int tb_new_gate(tb_gate *gate) {
    *gate = (tb_gate){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 1};
    return 1;
}
static inline void tb_free_gate(tb_gate *gate) {
    pthread_cond_destroy(&gate->opened);
    pthread_mutex_destroy(&gate->mutex);
}
static inline void tb_open_gate(tb_gate *gate) {
    pthread_mutex_lock(&gate->mutex);
    tb_unlock(&gate->shut);
    pthread_cond_signal(&gate->opened);
    pthread_mutex_unlock(&gate->mutex);
}
static inline int tb_try_gate(tb_gate *gate) { return tb_try_lock(&gate->shut); }
/* Waits for under a second, or with 0 until it is woken. Returns whether it got through. */
static inline int tb_await_gate(tb_gate *gate, int milliseconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += milliseconds * 1000000L;
    until.tv_sec += until.tv_nsec / 1000000000L, until.tv_nsec %= 1000000000L;
    pthread_mutex_lock(&gate->mutex);
    int passed = tb_try_gate(gate);
    if (!passed && milliseconds) pthread_cond_timedwait(&gate->opened, &gate->mutex, &until);
    if (!passed && !milliseconds) pthread_cond_wait(&gate->opened, &gate->mutex);
    pthread_mutex_unlock(&gate->mutex);
    return passed || tb_try_gate(gate);
}
static inline int tb_start_thread(tb_thread *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t settings;
    if (pthread_attr_init(&settings)) return 0;
    pthread_attr_setstacksize(&settings, TB_STACK_SIZE);
    int started = !pthread_create(thread, &settings, run, argument);
    pthread_attr_destroy(&settings);
    return started;
}
static inline void tb_join_thread(tb_thread *thread) { pthread_join(*thread, NULL); }
#endif
#endif
