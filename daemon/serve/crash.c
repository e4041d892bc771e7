#include "daemon/serve/crash.h"

#include <signal.h>
#include <unistd.h>

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

enum {
    CRASH_SIGNALS = sizeof crash_signals / sizeof *crash_signals,
    HANDLER_STACK_SIZE = 32 * 1024,
};

/* A handler has no other way to be given anything. */
static struct {
    struct suspect *suspects;
    size_t count;
    struct sigaction before[CRASH_SIGNALS];
} watched;

static void blame_running_jobs(void)
{
    for (size_t index = 0; index < watched.count; index++) {
        struct attempt *attempt = atomic_exchange(&watched.suspects[index].attempt, NULL);
        if (attempt && atomic_load(&attempt->job.at_work))
            work_count_crash(attempt->spool, attempt->drop->claim, attempt->drop->name.text);
    }
}

static void on_crash(int signal, siginfo_t *information, void *context)
{
    (void)context;
    bool from_kernel = information->si_code > 0;
    if (from_kernel || information->si_pid == getpid())
        blame_running_jobs();

    /* The signal then does what it would have done: a core dump, or a sanitizer's report. */
    crash_unwatch();
    raise(signal);
}

void crash_watch(struct suspect *suspects, size_t count)
{
    watched.suspects = suspects;
    watched.count = count;
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t index = 0; index < CRASH_SIGNALS; index++)
        sigaction(crash_signals[index], &action, &watched.before[index]);
}

void crash_unwatch(void)
{
    for (size_t index = 0; index < CRASH_SIGNALS; index++)
        sigaction(crash_signals[index], &watched.before[index], NULL);
}

void crash_suspect(struct attempt *attempt)
{
    atomic_store_explicit(&attempt->suspect->attempt, attempt, memory_order_release);
}

void crash_acquit(struct attempt *attempt)
{
    if (atomic_exchange(&attempt->suspect->attempt, NULL))
        return;
    for (;;)
        pause();
}

void crash_prepare_thread(void)
{
    static _Thread_local bool prepared;
    static _Thread_local char stack[HANDLER_STACK_SIZE];
    if (prepared)
        return;
    prepared = true;

    /* A sanitizer brings its own. */
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
}
