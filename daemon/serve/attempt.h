/* One try at taking a dropped file through the protocol: probe, claim, answer, publish, retire.
 *
 * Each step is a rename or is undone, so the process may die between any two. An attempt that does
 * not get to the end leaves the drop where the next one can go on. Nothing here logs. */
#ifndef DAEMON_SERVE_ATTEMPT_H
#define DAEMON_SERVE_ATTEMPT_H

#include "daemon/job/job.h"
#include "daemon/spool/probe.h"
#include "daemon/spool/work.h"

enum drop_stage {
    DROP_IN_INBOX,
    DROP_CLAIMED,
    DROP_PUBLISHED, /* its verdict is out, but may not be on disk */
};

/* One arrival of a name in the inbox. During an attempt other threads only read `name` and set
 * `name_seen_again`. */
struct drop {
    struct file_name name;
    atomic_bool name_seen_again; /* a later drop of the name may be waiting in the inbox */

    enum drop_stage stage;
    bool earlier_verdict; /* is still to be moved aside */
    bool changed;         /* after its claim, so it must settle again */
    bool refused;         /* its verdict is an ERROR */
    struct claimed_file claim;
    struct sighting sighting;
    uint64_t arrived_ns; /* on the monotonic clock; 0 until it is ready */
};

enum attempt_outcome {
    ATTEMPT_PUT_OFF, /* not started, or cancelled */
    ATTEMPT_NOT_READY,
    ATTEMPT_FAILED,    /* by a fault of the system */
    ATTEMPT_TO_COMMIT, /* pass it to attempts_commit() */
    ATTEMPT_NOTHING,   /* the file is gone, or is a folder that has had its verdict */
    ATTEMPT_FINISHED,
};

struct attempt {
    /* The caller's part, with `isa` in the job. The rest starts as zeros. */
    struct drop *drop;
    enum hint hint;
    struct spool *spool;
    const struct settings *settings;

    enum attempt_outcome outcome;
    uint64_t wait_ms;    /* of ATTEMPT_NOT_READY */
    int error;           /* of ATTEMPT_FAILED: an errno value, */
    const char *step;    /* and what could not be done, such as "claim it" */
    bool published;      /* by this attempt, whatever its outcome: the job has the result */
    uint64_t work_ns;    /* from the claim to the written verdict */
    uint64_t latency_ns; /* from the file's arrival to the published verdict */

    struct suspect *suspect; /* see crash.h */
    struct job job;
    struct draft draft;
};

/* All up to the written verdict, on a worker. */
void attempt_answer(struct attempt *attempt, struct worker *worker);

/* The rest, on any thread that may wait for the disk. The group shares one sync of the outbox. */
void attempts_commit(struct attempt *const *group, size_t count);

/* For the steps of an attempt: ends it as ATTEMPT_FAILED. */
void attempt_fail(struct attempt *attempt, const char *step, int error);

#endif
