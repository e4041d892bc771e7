#include "daemon/serve/crash.h"

#include <signal.h>
#include <unistd.h>

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

enum {
    CRASH_SIGNALS = sizeof crash_signals / sizeof *crash_signals,
    MAX_SUSPECTS = 2 * MAX_WORKERS, /* the pool may have a few spare threads */
    HANDLER_STACK_SIZE = 32 * 1024,
};

static struct sigaction earlier_actions[CRASH_SIGNALS];

/* The attempts whose jobs are running, in any order. Each thread tries its last place first. */
static _Atomic(const struct attempt *) suspects[MAX_SUSPECTS];
static _Thread_local size_t own_place;

static void blame_running_jobs(void)
{
    for (size_t index = 0; index < MAX_SUSPECTS; index++) {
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

/* The handler must run even when the stack has overflowed. A sanitizer brings its own. */
static void prepare_thread(void)
{
    static _Thread_local bool prepared;
    static _Thread_local char stack[HANDLER_STACK_SIZE];
    stack_t current;
    if (!prepared && sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    prepared = true;
}

void crash_suspect(const struct attempt *attempt)
{
    prepare_thread();
    for (const struct attempt *none = NULL;
         !atomic_compare_exchange_strong(&suspects[own_place], &none, attempt); none = NULL)
        own_place = (own_place + 1) % MAX_SUSPECTS;
}

void crash_acquit(const struct attempt *attempt)
{
    if (!atomic_compare_exchange_strong(&suspects[own_place], &attempt, NULL))
        for (;;)
            pause();
}
