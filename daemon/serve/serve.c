/* `dominod serve`: the event loop, signals, and the daemon's start and end. docs/daemon.md has the
 * design. Callbacks only note what has happened; each turn of the loop moves everything along. */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>
#include <uv.h>

#include "config/version.h"
#include "daemon/cli/commands.h"
#include "daemon/clock.h"
#include "daemon/serve/crash.h"
#include "daemon/serve/dispatch.h"
#include "daemon/serve/log.h"
#include "daemon/serve/report.h"

enum {
    /* From the signal to stop: when jobs are cancelled, and when nothing is waited for any more. */
    STOP_CANCEL_MS = 1000,
    STOP_DEADLINE_MS = 1900,

    ONCE_PATIENCE_MS = 2000, /* with a fault of the system */
    TICK_MS = 1000,
};

struct daemon {
    const struct invocation *invocation;
    const struct settings *settings; /* for new attempts */
    enum exit_status status;
    uint64_t stop_ms; /* when it began to stop, or 0 */
    uint64_t tick_ms; /* of the latest tick */
    uint64_t tick_interval_ms;

    struct spool spool;
    struct health health;
    struct inbox inbox;
    struct pipeline *pipeline;
    struct metrics *metrics;
    struct dispatch dispatch;

    int signal_fd;
    uv_loop_t loop;
    uv_timer_t alarm;
    uv_async_t wake;
    uv_poll_t signals;
    uv_poll_t events;
};

static void stop(struct daemon *daemon, enum exit_status status)
{
    daemon->status = status;
    daemon->stop_ms = monotonic_ms();
    pipeline_recall(daemon->pipeline);
    sd_notify(0, "STOPPING=1");
}

static void reload(struct daemon *daemon)
{
    sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, monotonic_ns() / 1000);
    struct settings_error error;
    const struct settings *settings =
        settings_reload(&daemon->invocation->source, daemon->settings, &error);
    if (settings) {
        settings_release(daemon->settings);
        daemon->settings = settings;
        log_line(LEVEL_NOTICE, "reloaded the settings");
        if (error.message[0])
            log_line(LEVEL_WARNING, "%s", error.message);
        pipeline_recall(daemon->pipeline);
        inbox_reconsider(&daemon->inbox);
    } else {
        log_line(LEVEL_ERROR, "not reloaded, so the old settings stay: %s", error.message);
    }
    sd_notify(0, "READY=1");
}

static void on_signals(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    struct daemon *daemon = handle->loop->data;
    struct signalfd_siginfo signal;
    while (read(daemon->signal_fd, &signal, sizeof signal) > 0 && !daemon->stop_ms) {
        if (signal.ssi_signo == SIGHUP) {
            reload(daemon);
        } else {
            log_line(LEVEL_NOTICE, "stopping on SIG%s",
                     signal.ssi_signo == SIGINT ? "INT" : "TERM");
            stop(daemon, EXIT_DONE);
        }
    }
}

static void on_events(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    struct daemon *daemon = handle->loop->data;
    inbox_read_events(&daemon->inbox, daemon->settings);
}

static void on_alarm(uv_timer_t *handle)
{
    uv_stop(handle->loop);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    uv_close(handle, NULL);
}

/* The functions of a turn return when they next need one. */
static uint64_t tick(struct daemon *daemon)
{
    uint64_t now_ms = monotonic_ms();
    if (now_ms - daemon->tick_ms >= daemon->tick_interval_ms) {
        report_long_jobs(daemon->pipeline, now_ms - daemon->tick_ms);
        struct gauges gauges = {
            .usage = pipeline_usage(daemon->pipeline),
            .paused = daemon->health.paused,
            .has_files = daemon->health.paused || !queue_is_idle(&daemon->inbox.queue),
        };
        metrics_update(daemon->metrics, daemon->settings, gauges);
        if (sd_watchdog_enabled(0, NULL) > 0)
            sd_notify(0, "WATCHDOG=1");
        daemon->tick_ms = now_ms;
    }
    return daemon->tick_ms + daemon->tick_interval_ms;
}

static uint64_t turn_serving(struct daemon *daemon)
{
    if (daemon->invocation->once && daemon->health.failing_for_ms > ONCE_PATIENCE_MS &&
        pipeline_in_flight(daemon->pipeline) == 0) {
        log_line(LEVEL_ERROR, "giving up; the files without a verdict are kept for the next run");
        stop(daemon, EXIT_SYSTEM);
        return 0;
    }
    uint64_t dispatch_ms = dispatch_start(&daemon->dispatch, daemon->settings);
    uint64_t tick_ms = tick(daemon);
    if (inbox_is_done(&daemon->inbox))
        stop(daemon, EXIT_DONE);
    return MIN(dispatch_ms, tick_ms);
}

static uint64_t turn_stopping(struct daemon *daemon)
{
    uint64_t waited_ms = monotonic_ms() - daemon->stop_ms;
    if (waited_ms < STOP_CANCEL_MS)
        return daemon->stop_ms + STOP_CANCEL_MS;
    pipeline_cancel(daemon->pipeline);
    if (waited_ms < STOP_DEADLINE_MS)
        return daemon->stop_ms + STOP_DEADLINE_MS;

    /* A thread is stuck in a system call. The protocol is made for dying at any point. */
    log_line(LEVEL_WARNING, "stopped without waiting for the disk; the next start will tidy up");
    log_flush();
    _exit((int)daemon->status);
}

static void run_loop(struct daemon *daemon)
{
    for (;;) {
        dispatch_collect(&daemon->dispatch);
        uint64_t due_ms = daemon->stop_ms ? turn_stopping(daemon) : turn_serving(daemon);
        if (daemon->stop_ms && pipeline_in_flight(daemon->pipeline) == 0)
            return;
        log_flush();

        due_ms = MIN(due_ms, pipeline_due_ms(daemon->pipeline));
        uint64_t now_ms = monotonic_ms();
        uv_update_time(&daemon->loop);
        uv_timer_start(&daemon->alarm, on_alarm, due_ms > now_ms ? due_ms - now_ms : 0, 0);
        uv_run(&daemon->loop, UV_RUN_ONCE);
    }
}

/* Blocked before any thread starts, these signals interrupt no call, and a second SIGTERM cannot
 * kill the daemon while it closes. libuv's signal handles give neither. */
static int open_signals(void)
{
    signal(SIGPIPE, SIG_IGN); /* the log's reader has gone */
    signal(SIGIO, SIG_IGN);   /* a writer broke a lease */
    signal(SIGXFSZ, SIG_IGN); /* the write fails too, and that pauses */

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

static int start_poll(uv_loop_t *loop, uv_poll_t *handle, int fd, uv_poll_cb callback)
{
    int error = uv_poll_init(loop, handle, fd);
    return error ? -error : -uv_poll_start(handle, UV_READABLE, callback);
}

/* Returns 0 or an errno value. */
static int start_parts(struct daemon *daemon)
{
    uv_loop_t *loop = &daemon->loop;
    loop->data = daemon;
    uv_timer_init(loop, &daemon->alarm);
    int error = -uv_async_init(loop, &daemon->wake, NULL);
    if (!error)
        error = start_poll(loop, &daemon->signals, daemon->signal_fd, on_signals);
    if (!error && daemon->inbox.events >= 0)
        error = start_poll(loop, &daemon->events, daemon->inbox.events, on_events);
    if (error)
        return error;

    daemon->metrics = metrics_open();
    if (daemon->metrics)
        daemon->pipeline =
            pipeline_open(&daemon->spool, daemon->settings, daemon->invocation->isa, &daemon->wake);
    daemon->dispatch = (struct dispatch){
        .spool = &daemon->spool,
        .inbox = &daemon->inbox,
        .health = &daemon->health,
        .pipeline = daemon->pipeline,
        .metrics = daemon->metrics,
    };
    return daemon->pipeline ? 0 : errno;
}

static void serve(struct daemon *daemon)
{
    /* Three signs of life in each period of systemd's watchdog, so that one may come late. */
    uint64_t watchdog_us = NEVER;
    sd_watchdog_enabled(0, &watchdog_us);
    daemon->tick_interval_ms = MIN(TICK_MS, watchdog_us / 3000 + 1);

    crash_watch();
    log_open();
    inbox_restart(&daemon->inbox);
    const struct settings *settings = daemon->settings;
    char inbox[QUOTED_NAME_SIZE];
    log_line(LEVEL_NOTICE, "dominod %s is serving \"%s\" with %" PRIu64 " worker%s (%s)",
             DOMINOD_VERSION, quote_string(inbox, sizeof inbox, settings->inbox), settings->workers,
             settings->workers == 1 ? "" : "s", isa_name(daemon->invocation->isa));
    sd_notify(0, "READY=1");
    run_loop(daemon);
    pipeline_close(daemon->pipeline);
    log_line(LEVEL_NOTICE, "stopped");
}

static enum exit_status serve_spool(struct daemon *daemon)
{
    int error = -uv_loop_init(&daemon->loop);
    if (error)
        return complain(EXIT_SYSTEM, "cannot start: %s", strerror(error));
    inbox_open(&daemon->inbox, &daemon->spool, &daemon->health, daemon->invocation->once);
    error = start_parts(daemon);
    if (!error)
        serve(daemon);

    if (daemon->metrics)
        metrics_close(daemon->metrics, error ? NULL : daemon->settings);
    uv_walk(&daemon->loop, close_handle, NULL);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    uv_loop_close(&daemon->loop);
    inbox_close(&daemon->inbox);
    log_flush();
    return error ? complain(EXIT_SYSTEM, "cannot start: %s", strerror(error)) : daemon->status;
}

enum exit_status command_serve(const struct invocation *invocation)
{
    /* Each file and folder is given its mode, and the inbox's is wider than any usual umask. */
    umask(0);

    int signal_fd = open_signals();
    struct daemon *daemon = signal_fd < 0 ? NULL : calloc(1, sizeof *daemon);
    if (!daemon)
        return complain(EXIT_SYSTEM, "cannot start: %s", strerror(errno));
    daemon->invocation = invocation;
    daemon->signal_fd = signal_fd;
    daemon->settings = settings_retain(invocation->settings);

    struct fault fault;
    enum status opened = spool_open(&daemon->spool, daemon->settings, &fault);
    enum exit_status status =
        opened == STATUS_OK
            ? serve_spool(daemon)
            : complain(opened == STATUS_BAD_INPUT ? EXIT_USAGE : EXIT_SYSTEM, "%s", fault.reason);
    spool_close(&daemon->spool);
    settings_release(daemon->settings);
    free(daemon);
    close(signal_fd);
    return status;
}
