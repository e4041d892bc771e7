#include "daemon/spool/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/param.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "daemon/clock.h"

enum {
    /* Some programs create a file, close it, and come back to fill or replace it. */
    EMPTY_FILE_MS = 5000,

    /* truncate() and utimes() look like a write that is never closed, so that hint must expire. */
    UNCLOSED_WRITE_MS = 60 * 1000,

    MIN_RETRY_MS = 10,
    MAX_RETRY_MS = 1000,
};

enum writer {
    WRITER_NONE,
    WRITER_PRESENT,
    WRITER_UNKNOWN,
};

/* NFS and SMB also say EAGAIN when their server has not delegated the file, writer or not. */
static bool has_true_leases(int fd)
{
    struct statfs system;
    if (fstatfs(fd, &system) != 0)
        return true;
    uint32_t type = (uint32_t)system.f_type;
    return type != NFS_SUPER_MAGIC && type != CIFS_SUPER_MAGIC && type != SMB2_SUPER_MAGIC;
}

/* The kernel grants a read lease only while nobody has the file open for writing. It is given back
 * at once, because it would block the next writer. */
static enum writer find_writer(int fd)
{
    if (fcntl(fd, F_SETLEASE, F_RDLCK) == 0) {
        fcntl(fd, F_SETLEASE, F_UNLCK);
        return WRITER_NONE;
    }
    return errno == EAGAIN && has_true_leases(fd) ? WRITER_PRESENT : WRITER_UNKNOWN;
}

static uint64_t age_ns(struct timespec time)
{
    uint64_t now = clock_ns(CLOCK_REALTIME);
    return now > timespec_ns(time) ? now - timespec_ns(time) : 0;
}

/* For how long the file has been left alone. The ctime of one with several links says little:
 * each claim of another link would make it wait again. */
static uint64_t untouched_ms(const struct stat *status, struct sighting *sighting)
{
    bool shared = S_ISREG(status->st_mode) && status->st_nlink > 1;
    struct timespec changed = shared ? status->st_mtim : status->st_ctim;
    uint64_t now = monotonic_ns();
    if (!sighting->since_ns || sighting->changed_ns != timespec_ns(changed))
        *sighting = (struct sighting){timespec_ns(changed), now};

    uint64_t by_its_clock = age_ns(changed);
    return MAX(by_its_clock, now - sighting->since_ns) / NS_PER_MS;
}

/* How long a file must have been left alone. */
static uint64_t quiet_ms(const struct stat *status, enum writer writer, enum hint hint,
                         uint64_t settle_ms)
{
    bool regular = S_ISREG(status->st_mode);
    bool empty = regular && status->st_size == 0;
    bool unclosed = hint == HINT_WRITTEN || (hint == HINT_CREATED && empty);
    if (regular && writer == WRITER_UNKNOWN && unclosed)
        return MAX(settle_ms, UNCLOSED_WRITE_MS);
    if (empty)
        return MAX(settle_ms, EMPTY_FILE_MS);
    return hint == HINT_RENAMED ? 0 : settle_ms;
}

/* Whether an error of open() tells of the file, and not of the system. */
static bool tells_of_file(int error)
{
    return error == ELOOP || error == EACCES || error == EPERM || error == ENXIO ||
           error == ENODEV || error == EWOULDBLOCK;
}

struct probe probe_file(int folder, const char *path, enum hint hint, uint64_t settle_ms,
                        struct sighting *sighting)
{
    struct probe probe = {0};
    probe.fd = openat(folder, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (probe.fd < 0 && !tells_of_file(errno))
        return (struct probe){.error = errno, .fd = -1};

    /* EWOULDBLOCK is another's write lease, such as Samba's for a client. */
    enum writer writer = probe.fd < 0 && errno == EWOULDBLOCK ? WRITER_PRESENT : WRITER_UNKNOWN;

    /* The lease comes first: a size that was taken before it might not be the last. */
    if (probe.fd >= 0)
        writer = find_writer(probe.fd);
    if (probe.fd >= 0 ? fstat(probe.fd, &probe.status)
                      : fstatat(folder, path, &probe.status, AT_SYMLINK_NOFOLLOW)) {
        probe.error = errno;
        return probe;
    }

    probe.age_ns = age_ns(probe.status.st_ctim);
    uint64_t age_ms = untouched_ms(&probe.status, sighting);
    uint64_t needed_ms = quiet_ms(&probe.status, writer, hint, settle_ms);
    if (writer == WRITER_PRESENT)
        probe.wait_ms = MIN(MAX(age_ms / 4, MIN_RETRY_MS), MAX_RETRY_MS);
    else if (age_ms < needed_ms)
        probe.wait_ms = MIN(needed_ms - age_ms, MAX_RETRY_MS);
    return probe;
}
