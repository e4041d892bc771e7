#include "daemon/serve/signals.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>
#include <uv.h>

#include "daemon/clock.h"
#include "daemon/serve/log.h"

enum {
    STOP_PATIENCE_MS = 1800,
    LOG_PATIENCE_MS = 100,
    LOOK_AGAIN_MS = 20,
};

static sigset_t awaited;
static pthread_t thread;
static atomic_int stop_signal;
static atomic_bool reload_wanted;
static atomic_bool closing;

void signals_block(void)
{
    signal(SIGPIPE, SIG_IGN); /* the log's reader has gone */
    signal(SIGIO, SIG_IGN);   /* a writer broke a lease */
    signal(SIGXFSZ, SIG_IGN); /* the write fails too, and that pauses */

    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &awaited, NULL);
}

static void *await_signals(void *wake)
{
    while (!stop_signal && !closing) {
        int number = sigwaitinfo(&awaited, NULL);
        if (number == SIGHUP)
            reload_wanted = true;
        else if (number > 0)
            stop_signal = number;
        uv_async_send(wake);
    }

    uint64_t deadline_ms = monotonic_ms() + STOP_PATIENCE_MS;
    while (!closing && monotonic_ms() < deadline_ms)
        sigtimedwait(&awaited, NULL, &(struct timespec){.tv_nsec = LOOK_AGAIN_MS * NS_PER_MS});
    if (closing)
        return NULL;
    log_line(LEVEL_WARNING, "stopped without waiting for the disk; the next start will tidy up");
    log_drain(LOG_PATIENCE_MS);
    _exit(0);
}

int signals_open(uv_async_t *wake)
{
    return pthread_create(&thread, NULL, await_signals, wake);
}

void signals_close(void)
{
    closing = true;
    kill(getpid(), SIGHUP);
    pthread_join(thread, NULL);
}

int signals_stop(void)
{
    return stop_signal;
}

bool signals_take_reload(void)
{
    return atomic_exchange(&reload_wanted, false);
}
