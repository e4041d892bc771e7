/* The state of `serve`, which only the loop's thread touches, and the parts that share it.
 *
 *   watch, scan -> intake -> queue -> dispatch -> crew -> dispatch -> log, report
 *
 * Callbacks only note what has happened. Each turn of the loop then moves everything along. */
#ifndef DAEMON_SERVE_SERVER_H
#define DAEMON_SERVE_SERVER_H

#include <dirent.h>

#include "daemon/cli/commands.h"
#include "daemon/serve/crew.h"
#include "daemon/serve/queue.h"
#include "daemon/serve/report.h"
#include "daemon/serve/watch.h"

struct scan {
    DIR *pass;       /* the one under way, or NULL */
    uint64_t due_ms; /* of the next, or NEVER */
    bool redo_work;  /* work/ has inputs that the queue does not know of; they come first */
    bool failing;
};

/* After a fault of the system, files are tried one at a time until one gets through. */
struct pause {
    bool on;
    uint64_t trial_due_ms;
    uint64_t interval_ms;
    size_t faulty_entries;

    /* The failures since a file was last finished. */
    uint64_t first_failure_ms; /* or NEVER */
    uint64_t last_failure_ms;
};

struct server {
    const struct settings *settings; /* for new attempts */
    unsigned reloads;
    bool once;
    bool stopping;
    uint64_t now_ms;

    struct spool *spool;
    bool pictures;     /* the outbox may have some; if not, each file is spared two lookups */
    bool spool_broken; /* a folder is displaced, and its successor cannot be opened */
    uint64_t spool_check_due_ms;

    struct watch watch;
    struct scan scan;
    struct pause pause;
    struct crew *crew;
    struct report *report;
    struct queue queue;
};

/* intake.c: from events and scans to the queue. */

/* For a spool that has just been opened. */
void intake_begin(struct server *server);
void intake_end(struct server *server);
void intake_events(struct server *server);

/* Goes on with the scan, and returns when to be called again at the latest. */
uint64_t intake_scan(struct server *server);
void intake_want_scan(struct server *server, uint64_t due_ms);

/* Removes a taken entry whose drop is over, and sees to the name's next drop. */
void intake_release(struct server *server, struct entry *entry);

/* dispatch.c: from the queue to the crew, and back. */

void dispatch_collect(struct server *server);

/* Starts attempts, and returns when to be called again at the latest. */
uint64_t dispatch_start(struct server *server);

/* recovery.c: faults of the system. */

/* Whether the spool's folders are in place, once successors of any that were not have been opened.
 */
bool recovery_check_spool(struct server *server);

/* Closes a spool that has been succeeded, if no attempt uses it. */
void recovery_leave_spool(struct server *server, struct spool *spool);

/* Says why, unless it is paused already. `why` is safe to show. */
void recovery_pause(struct server *server, const char *why);
void recovery_resume(struct server *server);

/* Notes a failure, whether or not it pauses, for `--once` to give up on. */
void recovery_note_failure(struct server *server);

#endif
