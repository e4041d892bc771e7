#include "daemon/serve/server.h"

#include "daemon/serve/log.h"

enum {
    REOPEN_RETRY_MS = 250
};

void recovery_note_failure(struct server *server)
{
    if (server->pause.first_failure_ms == NEVER)
        server->pause.first_failure_ms = server->now_ms;
    server->pause.last_failure_ms = server->now_ms;
}

void recovery_pause(struct server *server, const char *why)
{
    struct pause *pause = &server->pause;
    if (pause->on)
        return;
    log_line(LEVEL_ERROR, "paused: %s; no input is lost, and the daemon keeps trying", why);
    pause->on = true;
    pause->interval_ms = 0;
    pause->trial_due_ms = server->now_ms;
    crew_recall(server->crew);
}

void recovery_resume(struct server *server)
{
    if (!server->pause.on)
        return;
    log_line(LEVEL_NOTICE, "resumed");
    server->pause.on = false;
    queue_wake(&server->queue, NEVER);
}

void recovery_leave_spool(struct server *server, struct spool *spool)
{
    if (spool == server->spool || spool->attempts > 0)
        return;
    if (work_hand_over(spool, server->spool)) {
        server->scan.redo_work = true;
        intake_want_scan(server, server->now_ms);
    }
    spool_close(spool);
}

static void succeed(struct server *server, struct spool *successor, enum spool_part displaced)
{
    struct spool *old = server->spool;
    char path[QUOTED_NAME_SIZE];
    log_line(LEVEL_WARNING, "\"%s\" was deleted or replaced; going on with the new one",
             quote_string(path, sizeof path, old->path[displaced].text));
    server->spool = successor;
    server->pictures = true;
    crew_recall(server->crew);
    recovery_leave_spool(server, old);
    intake_begin(server);
}

bool recovery_check_spool(struct server *server)
{
    server->spool_check_due_ms = server->now_ms + server->settings->rescan_ms;
    enum spool_part displaced = spool_displaced_part(server->spool);
    if (displaced == SPOOL_PARTS) {
        server->spool_broken = false;
        return true;
    }

    struct spool_error error;
    struct spool *successor = spool_open(server->settings, server->spool, &error);
    server->spool_broken = !successor;
    if (successor) {
        succeed(server, successor, displaced);
    } else {
        recovery_pause(server, error.message);
        recovery_note_failure(server);
        server->spool_check_due_ms = server->now_ms + REOPEN_RETRY_MS;
    }
    return !server->spool_broken;
}
