/* Whether a file is finished, and so may be claimed and read. */
#ifndef DAEMON_SPOOL_PROBE_H
#define DAEMON_SPOOL_PROBE_H

#include <stdint.h>
#include <sys/stat.h>

/* What the events have said of a file. */
enum hint {
    HINT_NONE,
    HINT_RENAMED, /* it arrived whole */
    HINT_CREATED, /* by a writer that has not closed it, or as a link */
    HINT_WRITTEN, /* to, and not closed since */
};

/* What earlier probes saw, for a file system whose clock is ahead of ours. Starts as zeros. */
struct sighting {
    uint64_t changed_ns; /* by the clock of the file system */
    uint64_t since_ns;   /* when that was first seen, on the monotonic clock */
};

enum probe_outcome {
    PROBE_READY,
    PROBE_NOT_READY,
    PROBE_GONE,
    PROBE_FAILED,
};

struct probe {
    enum probe_outcome outcome;
    int fd;             /* the caller's, of a ready regular file that can be read; else -1 */
    struct stat status; /* of a ready file, whatever its kind */
    uint64_t age_ns;    /* of a ready file: since it last changed or arrived */
    uint64_t wait_ms;   /* before a file that is not ready is worth another probe */
    int error;          /* an errno value, of PROBE_FAILED */
};

/* Follows no link and reads nothing. SIGIO must be ignored. */
struct probe probe_file(int folder, const char *path, enum hint hint, uint64_t settle_ms,
                        struct sighting *sighting);

#endif
