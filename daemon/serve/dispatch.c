#include "daemon/serve/dispatch.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/clock.h"
#include "daemon/serve/log.h"
#include "daemon/serve/report.h"

enum {
    FIRST_RETRY_MS = 10,
    RETRY_DOUBLINGS = 8,
    REOPEN_RETRY_MS = 250,
};

/* Whether the folders are in place, once any that was deleted or replaced has been reopened. */
static bool check_spool(struct dispatch *dispatch)
{
    enum spool_part displaced = spool_displaced_part(dispatch->spool);
    struct fault fault;
    dispatch->spool_broken =
        displaced != SPOOL_PARTS && spool_reopen(dispatch->spool, &fault) != STATUS_OK;
    if (dispatch->spool_broken) {
        health_pause(dispatch->health, "%s", fault.reason);
        health_note_failure(dispatch->health);
    } else if (displaced != SPOOL_PARTS) {
        char path[QUOTED_NAME_SIZE];
        log_line(LEVEL_WARNING, "\"%s\" was deleted or replaced; going on with the new one",
                 quote_string(path, sizeof path, dispatch->spool->path[displaced].text));
        inbox_restart(dispatch->inbox);
    }
    if (displaced != SPOOL_PARTS)
        pipeline_recall(dispatch->pipeline);
    return !dispatch->spool_broken;
}

/* A file pauses the daemon once. If it alone goes on failing, it is retried quietly. */
static void log_failure(struct dispatch *dispatch, const struct attempt *attempt)
{
    char name[QUOTED_NAME_SIZE];
    quote_string(name, sizeof name, attempt->name);

    /* EPERM is about one file, such as an immutable one, and the others need not wait for it. */
    if (attempt->error == EPERM) {
        log_line(LEVEL_ERROR, "\"%s\": cannot %s: %s; it is kept and will be tried again", name,
                 attempt->failed_step, strerror(attempt->error));
    } else {
        health_pause(dispatch->health, "\"%s\": cannot %s: %s", name, attempt->failed_step,
                     strerror(attempt->error));
        pipeline_recall(dispatch->pipeline);
    }
}

/* Returns when to try again. */
static uint64_t note_failure(struct dispatch *dispatch, struct entry *entry,
                             const struct attempt *attempt)
{
    /* What began before a folder was reopened, or before the pause, tells nothing new. */
    check_spool(dispatch);
    if (pipeline_has_recalled(dispatch->pipeline, attempt))
        return 0;

    health_note_failure(dispatch->health);
    if (!dispatch->health->paused && !entry->failure_logged) {
        entry->failure_logged = true;
        log_failure(dispatch, attempt);
    }
    uint64_t wait_ms = (uint64_t)FIRST_RETRY_MS << entry->failures;
    if (entry->failures < RETRY_DOUBLINGS)
        entry->failures++;
    return monotonic_ms() + wait_ms;
}

static void on_attempt(void *context, const struct attempt *attempt)
{
    struct dispatch *dispatch = context;
    struct health *health = dispatch->health;
    struct queue *queue = &dispatch->inbox->queue;
    struct entry *entry = queue_find(queue, attempt->name);
    if (attempt->published) {
        report_verdict(attempt);
        metrics_count(dispatch->metrics, &attempt->job.result, attempt->latency_ns);
    }

    bool on_trial = health->paused && !pipeline_has_recalled(dispatch->pipeline, attempt);
    if (on_trial && attempt->outcome != ATTEMPT_FAILED)
        health_void_trial(health);
    if (attempt->outcome == ATTEMPT_FINISHED)
        health_note_success(health);
    if (on_trial && attempt->outcome == ATTEMPT_FINISHED && !dispatch->spool_broken) {
        health_resume(health);
        queue_wake(queue, NEVER);
    }

    if (attempt->outcome == ATTEMPT_FAILED)
        queue_retry(queue, entry, attempt->hint, note_failure(dispatch, entry, attempt));
    else if (attempt->outcome == ATTEMPT_PUT_OFF)
        queue_retry(queue, entry, attempt->hint, attempt->due_ms);
    else
        inbox_finish(dispatch->inbox, entry, attempt->is_folder);
}

void dispatch_collect(struct dispatch *dispatch)
{
    pipeline_collect(dispatch->pipeline, on_attempt, dispatch);

    /* Someone may have removed the file that failed. */
    if (queue_is_idle(&dispatch->inbox->queue) && !dispatch->inbox->failing &&
        !dispatch->spool_broken) {
        health_note_success(dispatch->health);
        health_resume(dispatch->health);
    }
}

/* When the next attempt may start. */
static uint64_t start_due_ms(const struct dispatch *dispatch)
{
    if (TAILQ_EMPTY(&dispatch->inbox->queue.line) || !pipeline_has_room(dispatch->pipeline))
        return NEVER;
    return dispatch->health->paused ? dispatch->health->trial_due_ms : 0;
}

uint64_t dispatch_start(struct dispatch *dispatch, const struct settings *settings)
{
    struct inbox *inbox = dispatch->inbox;
    uint64_t now_ms = monotonic_ms();
    queue_wake(&inbox->queue, now_ms);

    bool has_work = MIN(start_due_ms(dispatch), inbox_due_ms(inbox)) <= now_ms;
    if (now_ms >= dispatch->check_due_ms || (has_work && !dispatch->spool_broken))
        dispatch->check_due_ms =
            now_ms + (check_spool(dispatch) ? settings->rescan_ms : REOPEN_RETRY_MS);
    if (dispatch->spool_broken)
        return dispatch->check_due_ms = MIN(dispatch->check_due_ms, now_ms + REOPEN_RETRY_MS);

    inbox_scan(inbox, settings);
    while (start_due_ms(dispatch) <= now_ms) {
        enum hint hint;
        struct entry *entry = queue_start(&inbox->queue, &hint);
        pipeline_start(dispatch->pipeline, entry->name, &entry->drop, hint, settings);
        if (dispatch->health->paused)
            health_begin_trial(dispatch->health);
    }
    return MIN(MIN(start_due_ms(dispatch), inbox_due_ms(inbox)),
               MIN(inbox->queue.next_due_ms, dispatch->check_due_ms));
}
