/* `dominod serve`: the event loop, signals, and the daemon's start and end. */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>
#include <uv.h>

#include "config/version.h"
#include "daemon/serve/log.h"
#include "daemon/serve/notify.h"
#include "daemon/serve/server.h"

enum {
    /* From the signal to stop: when jobs are cancelled, and when nothing is waited for any more. */
    STOP_CANCEL_MS = 1000,
    STOP_DEADLINE_MS = 1900,

    ONCE_PATIENCE_MS = 2000, /* with a fault of the system */
};

struct daemon {
    struct server server;
    const struct invocation *invocation;
    enum exit_status status;
    uint64_t stop_ms;
    uint64_t report_due_ms;
    uint64_t watchdog_ms;
    uint64_t watchdog_due_ms;

    int signal_fd;
    uv_loop_t loop;
    uv_prepare_t turn;
    uv_timer_t alarm;
    uv_poll_t signals;
    uv_poll_t events;
};

static void stop(struct daemon *daemon, enum exit_status status)
{
    struct server *server = &daemon->server;
    if (server->stopping)
        return;
    server->stopping = true;
    daemon->status = status;
    daemon->stop_ms = server->now_ms;
    crew_recall(server->crew);
    notify_stopping();
}

static void reload(struct daemon *daemon)
{
    struct server *server = &daemon->server;
    notify_reloading();
    struct settings_error error;
    const struct settings *settings =
        settings_reload(&daemon->invocation->source, server->settings, &error);
    if (settings) {
        settings_release(server->settings);
        server->settings = settings;
        server->reloads++;
        log_line(LEVEL_NOTICE, "reloaded the settings");
        if (error.message[0])
            log_line(LEVEL_WARNING, "%s", error.message);

        /* All that has not begun is looked at again, since `settle` or `ignore` may have changed.
         */
        crew_recall(server->crew);
        queue_wake(&server->queue, NEVER);
        intake_want_scan(server, server->now_ms);
    } else {
        log_line(LEVEL_ERROR, "not reloaded, so the old settings stay: %s", error.message);
    }
    notify_ready();
}

static void on_signals(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    struct daemon *daemon = handle->loop->data;
    daemon->server.now_ms = uv_now(handle->loop);
    struct signalfd_siginfo signal;
    while (read(daemon->signal_fd, &signal, sizeof signal) > 0 && !daemon->server.stopping) {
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
    daemon->server.now_ms = uv_now(handle->loop);
    intake_events(&daemon->server);
}

/* It has only to end the loop's wait. */
static void on_alarm(uv_timer_t *handle)
{
    (void)handle;
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

/* The functions of a turn return when they next need one, or NEVER. */
static uint64_t turn_stopping(struct daemon *daemon)
{
    struct server *server = &daemon->server;
    uint64_t waited_ms = server->now_ms - daemon->stop_ms;
    if (waited_ms < STOP_CANCEL_MS)
        return daemon->stop_ms + STOP_CANCEL_MS;
    crew_cancel(server->crew);
    if (waited_ms < STOP_DEADLINE_MS)
        return daemon->stop_ms + STOP_DEADLINE_MS;

    /* A thread is stuck in a system call. The protocol is made for dying at any point. */
    log_line(LEVEL_WARNING, "stopped without waiting for the disk; the next start will tidy up");
    log_flush();
    _exit((int)daemon->status);
}

static uint64_t turn_reporting(struct daemon *daemon)
{
    struct server *server = &daemon->server;
    if (server->now_ms >= daemon->report_due_ms) {
        report_tick(server->report, server->crew, server->settings, server->queue.size > 0,
                    server->pause.on);
        daemon->report_due_ms = server->now_ms + REPORT_INTERVAL_MS;
    }
    if (server->now_ms >= daemon->watchdog_due_ms) {
        notify_alive();
        daemon->watchdog_due_ms = server->now_ms + daemon->watchdog_ms;
    }
    return MIN(daemon->report_due_ms, daemon->watchdog_due_ms);
}

static void stop_if_once_is_over(struct daemon *daemon)
{
    const struct server *server = &daemon->server;
    const struct scan *scan = &server->scan;
    const struct pause *pause = &server->pause;
    bool stuck = pause->first_failure_ms != NEVER &&
                 pause->last_failure_ms - pause->first_failure_ms > ONCE_PATIENCE_MS;
    if (server->queue.size == 0 && !scan->pass && !scan->redo_work && scan->due_ms == NEVER) {
        stop(daemon, EXIT_DONE);
    } else if (stuck && crew_in_flight(server->crew) == 0) {
        log_line(LEVEL_ERROR, "giving up; the files without a verdict are kept for the next run");
        stop(daemon, EXIT_SYSTEM);
    }
}

static uint64_t turn_serving(struct daemon *daemon)
{
    struct server *server = &daemon->server;
    if (server->now_ms >= server->spool_check_due_ms)
        recovery_check_spool(server);
    queue_wake(&server->queue, server->now_ms);
    uint64_t scan_ms = intake_scan(server);
    if (server->once)
        stop_if_once_is_over(daemon);
    uint64_t dispatch_ms = server->stopping ? NEVER : dispatch_start(server);
    uint64_t report_ms = turn_reporting(daemon);

    uint64_t due_ms = MIN(MIN(scan_ms, dispatch_ms), report_ms);
    return MIN(due_ms, MIN(server->queue.next_due_ms, server->spool_check_due_ms));
}

/* Runs before each wait of the loop, and so after whatever ended the one before. */
static void on_turn(uv_prepare_t *handle)
{
    struct daemon *daemon = handle->loop->data;
    struct server *server = &daemon->server;
    server->now_ms = uv_now(handle->loop);
    dispatch_collect(server);
    uint64_t due_ms = server->stopping ? NEVER : turn_serving(daemon);

    if (server->stopping && crew_in_flight(server->crew) == 0) {
        crew_close(server->crew);
        uv_walk(handle->loop, close_handle, NULL);
    } else {
        if (server->stopping)
            due_ms = turn_stopping(daemon);
        uint64_t wait_ms = due_ms > server->now_ms ? due_ms - server->now_ms : 0;
        uv_timer_start(&daemon->alarm, on_alarm, MIN(wait_ms, crew_patience_ms(server->crew)), 0);
    }
    log_flush();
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

/* Returns 0 or an errno value. The loop does not take turns until all else has worked. */
static int start_loop(struct daemon *daemon)
{
    struct server *server = &daemon->server;
    uv_loop_t *loop = &daemon->loop;
    loop->data = daemon;
    int error = start_poll(loop, &daemon->signals, daemon->signal_fd, on_signals);
    if (!error && server->watch.fd >= 0)
        error = start_poll(loop, &daemon->events, server->watch.fd, on_events);
    if (error)
        return error;

    server->report = report_open(loop);
    server->crew =
        server->report ? crew_open(loop, server->settings, daemon->invocation->isa) : NULL;
    if (!server->crew)
        return errno;
    uv_timer_init(loop, &daemon->alarm);
    uv_prepare_init(loop, &daemon->turn);
    return -uv_prepare_start(&daemon->turn, on_turn);
}

static void begin_serving(struct daemon *daemon)
{
    struct server *server = &daemon->server;
    queue_init(&server->queue);
    server->pause.first_failure_ms = NEVER;
    daemon->watchdog_ms = notify_watchdog_ms();
    daemon->watchdog_due_ms = daemon->watchdog_ms ? 0 : NEVER;

    server->pictures = outbox_sweep(&server->spool->outbox);
    intake_begin(server);

    char inbox[QUOTED_NAME_SIZE];
    log_line(LEVEL_NOTICE, "dominod %s is serving \"%s\" with %" PRIu64 " worker%s (%s)",
             DOMINOD_VERSION, quote_string(inbox, sizeof inbox, server->settings->inbox),
             server->settings->workers, server->settings->workers == 1 ? "" : "s",
             isa_name(daemon->invocation->isa));
    notify_ready();
}

static enum exit_status run_loop(struct daemon *daemon)
{
    struct server *server = &daemon->server;
    int error = -uv_loop_init(&daemon->loop);
    if (error)
        return complain(EXIT_SYSTEM, "cannot start: %s", strerror(error));

    server->watch = watch_open();
    error = start_loop(daemon);
    if (error)
        uv_walk(&daemon->loop, close_handle, NULL);
    else
        begin_serving(daemon);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);

    intake_end(server);
    watch_close(&server->watch);
    if (server->report)
        report_close(server->report, error ? NULL : server->settings);
    if (!error)
        error = -uv_loop_close(&daemon->loop);
    if (error)
        return complain(EXIT_SYSTEM, "cannot run the event loop: %s", strerror(error));
    log_line(LEVEL_NOTICE, "stopped");
    return daemon->status;
}

static enum exit_status serve_spool(struct daemon *daemon)
{
    struct server *server = &daemon->server;
    struct spool_error error;
    server->spool = spool_open(server->settings, NULL, &error);
    if (!server->spool)
        return complain(error.bad_settings ? EXIT_USAGE : EXIT_SYSTEM, "%s", error.message);

    log_open();
    enum exit_status status = run_loop(daemon);
    log_flush();
    spool_close(server->spool);
    return status;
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
    daemon->server.settings = settings_retain(invocation->settings);
    daemon->server.once = invocation->once;

    enum exit_status status = serve_spool(daemon);
    settings_release(daemon->server.settings);
    free(daemon);
    close(signal_fd);
    return status;
}
