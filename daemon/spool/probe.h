/* Whether a file is finished, and so may be claimed and read. */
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

/* What earlier probes saw, for a file system whose clock is ahead of ours. Starts as zeros. */
struct sighting {
    uint64_t changed_ns; /* by the clock of the file system */
    uint64_t since_ns;   /* when that was first seen, on the monotonic clock */
};

/* The file is ready if the first two are 0. */
struct probe {
    int error;          /* an errno value; ENOENT if the file is gone */
    uint64_t wait_ms;   /* before it is worth another probe */
    int fd;             /* the caller's; -1 if the file cannot be opened */
    struct stat status; /* whatever its kind */
    uint64_t age_ns;    /* since it last changed or arrived */
};

/* Follows no link and reads nothing. SIGIO must be ignored. */
struct probe probe_file(int folder, const char *path, enum hint hint, uint64_t settle_ms,
                        struct sighting *sighting);

#endif
