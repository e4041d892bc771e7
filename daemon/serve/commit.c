/* The second half of an attempt. The order of its four steps is the spool's promise: an input
 * leaves work/ only when its verdict would survive a loss of power. */
#include "daemon/serve/attempt.h"

#include <errno.h>

#include "daemon/clock.h"
#include "daemon/serve/subfolder.h"
#include "daemon/spool/files.h"

static void sync_verdict(struct attempt *attempt)
{
    int error = draft_sync(&attempt->draft);
    if (error)
        attempt_fail(attempt, "sync its verdict", error);
}

/* Whoever dropped the name again is waiting for its verdict, and must not be shown this one. */
static bool is_superseded(const struct attempt *attempt)
{
    const struct drop *drop = attempt->drop;
    return drop->stage == DROP_CLAIMED && atomic_load(&drop->name_seen_again) &&
           file_exists(attempt->spool->fd[SPOOL_INBOX], drop->name.text);
}

static void publish_verdict(struct attempt *attempt)
{
    struct drop *drop = attempt->drop;
    if (drop->stage == DROP_PUBLISHED)
        return;

    /* Nobody would look for a verdict in an outbox that was moved away during a long job. */
    int error = ESTALE;
    if (spool_outbox_in_place(attempt->spool))
        error = is_superseded(attempt) ? draft_publish_aside(&attempt->draft, drop->name.text)
                                       : draft_publish(&attempt->draft, drop->name.text);
    if (error) {
        attempt_fail(attempt, "publish its verdict", error);
        return;
    }

    attempt->published = true;
    attempt->latency_ns = monotonic_ns() - drop->arrived_ns;
    if (drop->stage == DROP_CLAIMED)
        drop->stage = DROP_PUBLISHED;
    else
        subfolder_note_answered(attempt->spool, drop->name.text);
}

static void sync_outboxes(struct attempt *const *group, size_t count)
{
    const struct spool *synced = NULL;
    int error = 0;
    for (size_t index = 0; index < count; index++) {
        struct attempt *attempt = group[index];
        if (attempt->outcome != ATTEMPT_TO_COMMIT || !attempt->draft.durable)
            continue;
        if (attempt->spool != synced) {
            synced = attempt->spool;
            error = outbox_sync(&synced->outbox);
        }
        if (error)
            attempt_fail(attempt, "sync the outbox", error);
    }
}

static void retire_input(struct attempt *attempt)
{
    const struct drop *drop = attempt->drop;
    const struct spool *spool = attempt->spool;
    attempt->outcome = ATTEMPT_FINISHED;
    if (drop->stage == DROP_IN_INBOX)
        return; /* a folder */

    int error;
    if (!drop->refused && attempt->settings->inputs == INPUTS_DELETE)
        error = work_delete(spool, drop->claim, drop->name.text);
    else
        error = work_retire(spool, drop->claim, drop->name.text,
                            drop->refused ? SPOOL_FAILED : SPOOL_DONE);
    if (error)
        attempt_fail(attempt, "retire it", error);
}

static void take_step(struct attempt *const *group, size_t count, void (*step)(struct attempt *))
{
    for (size_t index = 0; index < count; index++)
        if (group[index]->outcome == ATTEMPT_TO_COMMIT)
            step(group[index]);
}

void attempts_commit(struct attempt *const *group, size_t count)
{
    take_step(group, count, sync_verdict);
    take_step(group, count, publish_verdict);
    sync_outboxes(group, count);
    take_step(group, count, retire_input);
}
