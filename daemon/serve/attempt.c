#include "daemon/serve/attempt.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "daemon/clock.h"
#include "daemon/job/draft_output.h"
#include "daemon/serve/crash.h"
#include "daemon/serve/subfolder.h"
#include "daemon/spool/files.h"

/* A longer verdict is synced by its worker, so that it does not hold up a group. */
enum {
    GROUP_VERDICT_SIZE = 1 << 20
};

void attempt_fail(struct attempt *attempt, const char *step, int error)
{
    draft_discard(&attempt->draft);
    attempt->outcome = ATTEMPT_FAILED;
    attempt->step = step;
    attempt->error = error;
}

static struct probe probe_drop(struct attempt *attempt)
{
    struct drop *drop = attempt->drop;
    uint64_t settle_ms = attempt->settings->settle_ms;
    if (drop->stage == DROP_IN_INBOX)
        return probe_file(attempt->spool->fd[SPOOL_INBOX], drop->name.text, attempt->hint,
                          settle_ms, &drop->sighting);

    struct work_path path = work_path(drop->claim, drop->name.text);
    return probe_file(attempt->spool->fd[SPOOL_WORK], path.text,
                      drop->changed ? HINT_NONE : HINT_RENAMED, settle_ms, &drop->sighting);
}

static bool claim_drop(struct attempt *attempt)
{
    struct drop *drop = attempt->drop;
    const struct spool *spool = attempt->spool;
    int error = drop->earlier_verdict ? outbox_move_aside(&spool->outbox, drop->name.text) : 0;
    if (error) {
        attempt_fail(attempt, "move its earlier verdict aside", error);
        return false;
    }
    drop->earlier_verdict = false;

    if (drop->stage == DROP_IN_INBOX)
        error = work_claim(spool, drop->name.text, &drop->claim);
    if (!error)
        drop->stage = DROP_CLAIMED;
    else if (error == ENOENT && !file_exists(spool->fd[SPOOL_INBOX], drop->name.text))
        attempt->outcome = ATTEMPT_NOTHING;
    else
        attempt_fail(attempt, "claim it", error);
    return !error;
}

/* NULL for a file that is to be read. */
static const char *refusal(const struct drop *drop, const struct probe *probe)
{
    if (drop->claim.crashes >= CRASH_LIMIT)
        return "this file crashed the daemon again and again, and was set aside; that is a bug in "
               "dominod, so please report it with the file";
    if (S_ISLNK(probe->status.st_mode))
        return "this is a symbolic link, and links are never followed; drop a copy of the file";
    if (S_ISDIR(probe->status.st_mode))
        return SUBFOLDER_REASON;
    if (!S_ISREG(probe->status.st_mode))
        return "this is a FIFO, socket or device, and only regular files are read; save the board "
               "in a file and drop that";
    if (probe->fd < 0)
        return "the daemon has no permission to read this file; make it readable (chmod a+r) and "
               "drop it again, or use dominod submit";
    return NULL;
}

/* The file that was claimed may not be the one that was probed, and a writer may have come since.
 * If someone has deleted it from work/, what was read is all there is, and deserves its verdict. */
static bool changed_since_probe(const struct attempt *attempt, const struct stat *probed)
{
    struct work_path path = work_path(attempt->drop->claim, attempt->drop->name.text);
    struct stat now;
    if (fstatat(attempt->spool->fd[SPOOL_WORK], path.text, &now, AT_SYMLINK_NOFOLLOW) != 0)
        return errno != ENOENT;
    return !file_unchanged(probed, &now);
}

static void start_sync(struct attempt *attempt)
{
    struct draft *draft = &attempt->draft;
    int error = 0;
    if (draft->size > GROUP_VERDICT_SIZE)
        error = draft_sync(draft);
    else
        draft_start_sync(draft);

    attempt->outcome = ATTEMPT_TO_COMMIT;
    if (error)
        attempt_fail(attempt, "sync its verdict", error);
}

static void conclude(struct attempt *attempt, enum job_outcome outcome)
{
    switch (outcome) {
    case JOB_ANSWERED:
    case JOB_REFUSED:
        attempt->drop->refused = outcome == JOB_REFUSED;
        start_sync(attempt);
        break;
    case JOB_CHANGED:
        draft_discard(&attempt->draft);
        attempt->drop->changed = true;
        attempt->outcome = ATTEMPT_NOT_READY;
        break;
    case JOB_CANCELLED:
        draft_discard(&attempt->draft);
        attempt->outcome = ATTEMPT_PUT_OFF;
        break;
    case JOB_INPUT_FAILED:
        attempt_fail(attempt, "read it", attempt->job.result.error);
        break;
    case JOB_OUTPUT_FAILED:
        attempt_fail(attempt, "write its verdict", attempt->job.result.error);
        break;
    }
}

static enum job_outcome answer_claimed(struct attempt *attempt, const struct probe *probe,
                                       struct worker *worker)
{
    struct job *job = &attempt->job;
    const char *reason = refusal(attempt->drop, probe);
    enum job_outcome outcome;
    if (reason) {
        outcome = job_refuse(job, reason);
    } else {
        job->fd = probe->fd;
        job->status = &probe->status;
        job->alone = attempt->drop->claim.crashes > 0;
        crash_suspect(attempt);
        outcome = job_run(job, worker);
        crash_acquit(attempt);
    }

    bool whole = outcome == JOB_ANSWERED || outcome == JOB_REFUSED;
    return whole && changed_since_probe(attempt, &probe->status) ? JOB_CHANGED : outcome;
}

static void answer_ready(struct attempt *attempt, const struct probe *probe, struct worker *worker)
{
    struct drop *drop = attempt->drop;
    uint64_t started = monotonic_ns();
    if (!drop->arrived_ns)
        drop->arrived_ns = started - probe->age_ns; /* may wrap, as the later difference does */

    bool stays = drop->stage == DROP_IN_INBOX && S_ISDIR(probe->status.st_mode);
    if (stays && subfolder_is_answered(attempt->spool, drop->name.text))
        attempt->outcome = ATTEMPT_NOTHING;
    else if (stays)
        conclude(attempt, job_refuse(&attempt->job, SUBFOLDER_REASON));
    else if (claim_drop(attempt))
        conclude(attempt, answer_claimed(attempt, probe, worker));
    attempt->work_ns = monotonic_ns() - started;
}

void attempt_answer(struct attempt *attempt, struct worker *worker)
{
    bool durable = attempt->settings->durability == DURABILITY_FULL;
    attempt->draft = draft_begin(&attempt->spool->outbox, durable);
    attempt->job.settings = attempt->settings;
    attempt->job.name = attempt->drop->name.text;
    attempt->job.output = draft_output(&attempt->draft);
    if (attempt->drop->stage == DROP_PUBLISHED) {
        attempt->outcome = ATTEMPT_TO_COMMIT;
        return;
    }

    struct probe probe = probe_drop(attempt);
    switch (probe.outcome) {
    case PROBE_READY:
        answer_ready(attempt, &probe, worker);
        (void)file_close(&probe.fd, false);
        break;
    case PROBE_NOT_READY:
        attempt->outcome = ATTEMPT_NOT_READY;
        attempt->wait_ms = probe.wait_ms;
        break;
    case PROBE_GONE:
        attempt->outcome = ATTEMPT_NOTHING;
        break;
    case PROBE_FAILED:
        attempt_fail(attempt, "open it", probe.error);
        break;
    }
}
