#include "daemon/serve/server.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/serve/log.h"

enum {
    FIRST_RETRY_MS = 10,
    RETRY_DOUBLINGS = 8,
    MAX_TRIAL_INTERVAL_MS = 1000,
};

/* Once a drop is claimed, the hint is about the next one of its name. */
static bool arrived_whole(const struct entry *entry)
{
    return entry->hint == HINT_RENAMED && entry->drop.stage == DROP_IN_INBOX;
}

/* In a crowd, a file that is still in the inbox is forgotten: a scan will find it again. But a scan
 * cannot tell that it was renamed in, which the event may have told while it was being probed. */
static void retry_later(struct server *server, struct entry *entry, uint64_t wait_ms)
{
    uint64_t due_ms = server->now_ms + wait_ms;
    bool crowded_out = !entry->has_waited && server->queue.waited_count >= QUEUE_CROWDED;
    if (crowded_out && entry->drop.stage == DROP_IN_INBOX && entry->hint != HINT_RENAMED) {
        atomic_store(&entry->drop.name_seen_again, false);
        intake_release(server, entry);
        intake_want_scan(server, due_ms);
    } else {
        queue_wait(&server->queue, entry, due_ms);
    }
}

static void report_fault(struct server *server, const struct attempt *attempt)
{
    char name[QUOTED_NAME_SIZE];
    char why[sizeof name + 256];
    snprintf(why, sizeof why, "\"%s\": cannot %s: %s",
             quote_string(name, sizeof name, attempt->drop->name.text), attempt->step,
             strerror(attempt->error));

    /* EPERM is about one file, such as an immutable one, and the others need not wait for it. */
    if (attempt->error == EPERM)
        log_line(LEVEL_ERROR, "%s; it is kept and will be tried again", why);
    else
        recovery_pause(server, why);
}

static void on_failure(struct server *server, struct entry *entry, const struct attempt *attempt)
{
    /* A folder that was deleted or replaced is no fault once it has a successor. */
    if (recovery_check_spool(server) && attempt->spool != server->spool) {
        queue_ready(&server->queue, entry, false);
        return;
    }

    /* A file pauses the daemon once. If it alone goes on failing, it is retried quietly. */
    recovery_note_failure(server);
    if (!server->pause.on && !entry->fault_reported) {
        entry->fault_reported = true;
        report_fault(server, attempt);
    }
    server->pause.faulty_entries += entry->faults == 0;
    uint64_t wait_ms = (uint64_t)FIRST_RETRY_MS << MIN(entry->faults, RETRY_DOUBLINGS);
    entry->faults++;
    retry_later(server, entry, wait_ms);
}

static void on_attempt(void *context, const struct attempt *attempt)
{
    struct server *server = context;
    struct entry *entry = entry_of(attempt->drop);
    server->pictures |= attempt->job.options.picture != PICTURE_NONE;
    if (attempt->published)
        report_verdict(server->report, attempt);

    /* A trial that met no file says nothing about the system. */
    if (entry->on_trial && attempt->outcome != ATTEMPT_FAILED)
        server->pause.trial_due_ms = server->now_ms;

    switch (attempt->outcome) {
    case ATTEMPT_PUT_OFF:
    case ATTEMPT_TO_COMMIT:
        if (entry->hint == HINT_NONE && !atomic_load(&entry->drop.name_seen_again))
            entry->hint = attempt->hint;
        queue_ready(&server->queue, entry, false);
        break;
    case ATTEMPT_NOT_READY:
        retry_later(server, entry, arrived_whole(entry) ? 0 : attempt->wait_ms);
        break;
    case ATTEMPT_FAILED:
        on_failure(server, entry, attempt);
        break;
    case ATTEMPT_FINISHED:
        server->pause.first_failure_ms = NEVER;
        if (entry->on_trial && !server->spool_broken)
            recovery_resume(server);
        intake_release(server, entry);
        break;
    case ATTEMPT_NOTHING:
        intake_release(server, entry);
        break;
    }
    recovery_leave_spool(server, attempt->spool);
}

void dispatch_collect(struct server *server)
{
    crew_collect(server->crew, on_attempt, server);
    if (server->pause.faulty_entries == 0 && !server->spool_broken && !server->scan.failing) {
        server->pause.first_failure_ms = NEVER;
        recovery_resume(server);
    }
}

static void start_next(struct server *server)
{
    struct entry *entry = queue_take(&server->queue);
    if (entry->reloads != server->reloads && entry->drop.stage == DROP_IN_INBOX &&
        spool_ignores(server->settings, entry->drop.name.text)) {
        intake_release(server, entry);
        return;
    }

    /* That a file arrived whole says nothing of the next one of its name. */
    enum hint hint = entry->hint;
    if (arrived_whole(entry))
        entry->hint = HINT_NONE;
    entry->on_trial = server->pause.on;
    crew_start(server->crew, &entry->drop, hint, server->spool, server->settings);
}

static bool can_start(const struct server *server)
{
    return queue_has_ready(&server->queue) && crew_has_room(server->crew);
}

uint64_t dispatch_start(struct server *server)
{
    struct pause *pause = &server->pause;
    if (!can_start(server) || server->spool_broken)
        return NEVER;
    if (pause->on && server->now_ms < pause->trial_due_ms)
        return pause->trial_due_ms;
    if (!recovery_check_spool(server))
        return NEVER;

    if (pause->on) {
        start_next(server);
        pause->interval_ms =
            MIN(MAX(2 * pause->interval_ms, FIRST_RETRY_MS), MAX_TRIAL_INTERVAL_MS);
        pause->trial_due_ms = server->now_ms + pause->interval_ms;
        return pause->trial_due_ms;
    }
    while (can_start(server))
        start_next(server);

    /* The scan may have been waiting for the room that this made. */
    return server->scan.pass && crew_has_room(server->crew) ? server->now_ms : NEVER;
}
