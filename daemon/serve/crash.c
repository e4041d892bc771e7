#include "daemon/serve/crash.h"

#include <signal.h>
#include <unistd.h>

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

enum {
    CRASH_SIGNALS = sizeof crash_signals / sizeof *crash_signals,
    HANDLER_STACK_SIZE = 32 * 1024,
};

static struct sigaction earlier_actions[CRASH_SIGNALS];

/* What each worker is answering. A worker takes its place with its first job. */
static _Atomic(const struct attempt *) suspects[MAX_WORKERS];
static atomic_size_t suspect_count;
static _Thread_local _Atomic(const struct attempt *) *own_suspect;

static void blame_running_jobs(void)
{
    for (size_t index = 0; index < atomic_load(&suspect_count); index++) {
        const struct attempt *attempt = atomic_exchange(&suspects[index], NULL);
        if (attempt && atomic_load(&attempt->job.at_work))
            work_count_crash(attempt->spool, attempt->drop->id, attempt->name);
    }
}

static void on_crash(int signal, siginfo_t *information, void *context)
{
    (void)context;
    bool from_kernel = information->si_code > 0;
    if (from_kernel || information->si_pid == getpid())
        blame_running_jobs();

    /* The signal then does what it would have done: a core dump, or a sanitizer's report. */
    for (size_t index = 0; index < CRASH_SIGNALS; index++)
        sigaction(crash_signals[index], &earlier_actions[index], NULL);
    raise(signal);
}

void crash_watch(void)
{
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t index = 0; index < CRASH_SIGNALS; index++)
        sigaction(crash_signals[index], &action, &earlier_actions[index]);
}

void crash_suspect(const struct attempt *attempt)
{
    if (!own_suspect) {
        own_suspect = &suspects[atomic_fetch_add(&suspect_count, 1)];

        /* The handler must run even when the stack has overflowed. A sanitizer brings its own. */
        static _Thread_local char stack[HANDLER_STACK_SIZE];
        stack_t current;
        if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
            sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    }
    atomic_store_explicit(own_suspect, attempt, memory_order_release);
}

void crash_acquit(void)
{
    if (!atomic_exchange(own_suspect, NULL))
        for (;;)
            pause();
}
