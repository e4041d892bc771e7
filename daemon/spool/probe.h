/* Whether a file is finished, and so may be claimed and read. docs/spool.md has the rules. */
#ifndef DAEMON_SPOOL_PROBE_H
#define DAEMON_SPOOL_PROBE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* The latest that has been heard of a file. The last two say that a writer may have it open. */
enum hint {
    HINT_NONE,
    HINT_SEEN,    /* by a scan, or its attributes changed */
    HINT_CLOSED,  /* by a writer */
    HINT_RENAMED, /* it arrived whole */
    HINT_CREATED, /* by a writer that has not closed it, or as a link */
    HINT_WRITTEN, /* to, and not closed since */
};

/* What the events since a file's creation say of those who opened it. */
enum openers {
    OPENERS_UNKNOWN, /* its creation was not seen, or events were lost */
    OPENERS_GONE,
    OPENERS_PRESENT,
};

struct hearsay {
    enum hint hint;
    enum openers openers;
};

/* What earlier probes saw, to measure a file's rest on our own clock. Starts as zeros. */
struct sighting {
    uint64_t mark;     /* of its size and its time of change */
    uint64_t since_ns; /* when that was first seen, on the monotonic clock */
};

struct probe_rules {
    uint64_t settle_ms; /* or SETTLE_AUTO */
    bool shared;        /* see folder_is_shared() */
};

/* The file is ready if the first two are 0. */
struct probe {
    int error;          /* an errno value; ENOENT if the file is gone */
    uint64_t wait_ms;   /* before it is worth another probe */
    int fd;             /* the caller's; -1 if the file cannot be opened */
    struct stat status; /* whatever its kind */
    uint64_t age_ns;    /* since it last changed or arrived */
    bool lease_refused; /* for want of CAP_LEASE */
};

/* Whether the folder's files may be written where this kernel does not see it: on another machine,
 * or beneath a FUSE mount. Leases, events and the files' times then prove nothing. */
bool folder_is_shared(int folder);

/* For how long a finished file rests, if its writers can be seen as well as the rules allow. */
uint64_t probe_settle_ms(struct probe_rules rules);

/* Follows no link and reads nothing. SIGIO must be ignored. */
struct probe probe_file(int folder, const char *path, struct hearsay hearsay,
                        struct probe_rules rules, struct sighting *sighting);

#endif
