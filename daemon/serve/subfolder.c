#include "daemon/serve/subfolder.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    REMEMBERED = 4096,
    VERDICT_SIZE = 4096, /* enough for the longest name in JSON */
};

/* The latest fingerprints, in a ring. One that is pushed out is found again by its verdict, as all
 * are after a restart. */
static _Atomic uint64_t answered[REMEMBERED];
static atomic_size_t answered_count;

/* Inode numbers are reused at once, but not with the same time of birth. */
static uint64_t fingerprint(const struct spool *spool, const char *name)
{
    struct statx status = {0};
    statx(spool->fd[SPOOL_INBOX], name, AT_SYMLINK_NOFOLLOW, STATX_INO | STATX_BTIME, &status);
    return name_hash(name) ^ status.stx_ino ^ (uint64_t)status.stx_btime.tv_nsec << 32;
}

static bool has_its_verdict(const struct spool *spool, const char *name)
{
    struct file_name verdict = verdict_name(name, NULL);
    int fd =
        openat(spool->outbox.folder, verdict.text, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    char start[VERDICT_SIZE];
    ssize_t size = read(fd, start, sizeof start);
    close(fd);
    return size > 0 && memmem(start, (size_t)size, SUBFOLDER_REASON, strlen(SUBFOLDER_REASON));
}

void subfolder_note_answered(const struct spool *spool, const char *name)
{
    size_t slot = atomic_fetch_add(&answered_count, 1) % REMEMBERED;
    atomic_store(&answered[slot], fingerprint(spool, name));
}

bool subfolder_is_answered(const struct spool *spool, const char *name)
{
    uint64_t mark = fingerprint(spool, name);
    for (size_t slot = 0; slot < REMEMBERED; slot++)
        if (atomic_load(&answered[slot]) == mark)
            return true;
    if (!has_its_verdict(spool, name))
        return false;
    subfolder_note_answered(spool, name);
    return true;
}
