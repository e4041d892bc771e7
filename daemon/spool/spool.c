#include "daemon/spool/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/clock.h"
#include "daemon/spool/files.h"

/* The daemon's group may drop boards and read all. Others can read only the metrics. In the inbox,
 * setgid lets the daemon read what is dropped, and the sticky bit keeps users from each other's
 * files. */
static const struct {
    const char *name;
    mode_t mode;
} parts[SPOOL_PARTS] = {
    [SPOOL_ROOT] = {"spool", 0755},    [SPOOL_LOCK] = {"lock", 0640},
    [SPOOL_INBOX] = {"inbox", 03770},  [SPOOL_WORK] = {"work", 0750},
    [SPOOL_OUTBOX] = {"outbox", 0750}, [SPOOL_DONE] = {"done", 0750},
    [SPOOL_FAILED] = {"failed", 0750},
};

enum {
    VERDICT_MODE = 0640,
    CHECK_TRUSTED_MS = 50,
};

static void find_path(const struct settings *settings, enum spool_part part,
                      struct spool_path *path)
{
    if (part == SPOOL_ROOT)
        stpcpy(path->text, settings->spool);
    else if (part == SPOOL_INBOX)
        stpcpy(path->text, settings->inbox);
    else if (part == SPOOL_OUTBOX)
        stpcpy(path->text, settings->outbox);
    else
        stpcpy(stpcpy(stpcpy(path->text, settings->spool), "/"), parts[part].name);
}

static bool is_in_place(const struct spool *spool, enum spool_part part)
{
    struct stat status;
    return stat(spool->path[part].text, &status) == 0 && same_file(&status, &spool->identity[part]);
}

static bool fail(const struct spool *spool, enum spool_part part, const char *what,
                 const char *cause, struct spool_error *error)
{
    char path[QUOTED_NAME_SIZE];
    quote_string(path, sizeof path, spool->path[part].text);
    snprintf(error->message, sizeof error->message, "%s \"%s\": %s", what, path, cause);
    return false;
}

static bool take_lock(struct spool *spool, const struct spool *predecessor,
                      struct spool_error *error)
{
    /* The lock belongs to the open file, so a copy of the descriptor holds it too. */
    int *fd = &spool->fd[SPOOL_LOCK];
    if (predecessor && is_in_place(predecessor, SPOOL_LOCK))
        *fd = fcntl(predecessor->fd[SPOOL_LOCK], F_DUPFD_CLOEXEC, 0);
    else
        *fd = openat(spool->fd[SPOOL_ROOT], parts[SPOOL_LOCK].name,
                     O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, parts[SPOOL_LOCK].mode);
    if (*fd < 0)
        return fail(spool, SPOOL_LOCK, "cannot open", strerror(errno), error);

    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(*fd, F_OFD_SETLK, &lock) == 0)
        return true;
    bool held = errno == EAGAIN || errno == EACCES;
    return fail(spool, SPOOL_ROOT, "cannot lock the spool",
                held ? "another daemon is already serving it" : strerror(errno), error);
}

static bool open_folder(struct spool *spool, enum spool_part part, struct spool_error *error)
{
    int cause = folder_open(spool->path[part].text, parts[part].mode, &spool->fd[part]);
    if (!cause && faccessat(spool->fd[part], ".", W_OK | X_OK, 0) != 0)
        return fail(spool, part, "cannot write in the folder", strerror(errno), error);
    return !cause || fail(spool, part, "cannot open the folder", strerror(cause), error);
}

static bool is_distinct(const struct spool *spool, enum spool_part part, struct spool_error *error)
{
    for (enum spool_part other = SPOOL_ROOT; other < part; other++) {
        bool harmless = other == SPOOL_ROOT && part == SPOOL_OUTBOX;
        if (harmless || !same_file(&spool->identity[other], &spool->identity[part]))
            continue;
        char cause[96];
        snprintf(cause, sizeof cause, "the %s and the %s folder must not be the same",
                 parts[other].name, parts[part].name);
        error->bad_settings = true;
        return fail(spool, part, "cannot use", cause, error);
    }
    return true;
}

/* Linux compares the mounts before it looks for the file, so a name that is not there will do. */
static bool reaches_work(const struct spool *spool, enum spool_part part, struct spool_error *error)
{
    static const char absent[] = TEMPORARY_PREFIX "trial";
    if (file_move(spool->fd[SPOOL_WORK], absent, spool->fd[part], absent) != EXDEV &&
        spool->identity[part].st_dev == spool->identity[SPOOL_WORK].st_dev)
        return true;
    error->bad_settings = true;
    return fail(spool, part, "cannot use",
                "it must be on the same file system and mount as the spool's work folder", error);
}

static bool open_parts(struct spool *spool, const struct spool *predecessor,
                       struct spool_error *error)
{
    for (enum spool_part part = SPOOL_ROOT; part < SPOOL_PARTS; part++) {
        bool opened = part == SPOOL_LOCK ? take_lock(spool, predecessor, error)
                                         : open_folder(spool, part, error);
        if (!opened)
            return false;
        if (fstat(spool->fd[part], &spool->identity[part]) != 0)
            return fail(spool, part, "cannot examine", strerror(errno), error);
        if (!is_distinct(spool, part, error))
            return false;
    }
    return reaches_work(spool, SPOOL_INBOX, error) && reaches_work(spool, SPOOL_DONE, error) &&
           reaches_work(spool, SPOOL_FAILED, error);
}

struct spool *spool_open(const struct settings *settings, const struct spool *predecessor,
                         struct spool_error *error)
{
    error->bad_settings = false;
    struct spool *spool = calloc(1, sizeof *spool);
    if (!spool) {
        snprintf(error->message, sizeof error->message, "cannot open the spool: %s",
                 strerror(errno));
        return NULL;
    }
    for (enum spool_part part = SPOOL_ROOT; part < SPOOL_PARTS; part++) {
        spool->fd[part] = -1;
        find_path(settings, part, &spool->path[part]);
    }
    if (!open_parts(spool, predecessor, error)) {
        spool_close(spool);
        return NULL;
    }

    /* The same writer at each start, so that it can sweep up after its own crash. */
    spool->outbox = (struct outbox){
        .folder = spool->fd[SPOOL_OUTBOX],
        .mode = VERDICT_MODE,
        .writer = spool->identity[SPOOL_ROOT].st_ino,
    };
    return spool;
}

void spool_close(struct spool *spool)
{
    for (enum spool_part part = SPOOL_ROOT; part < SPOOL_PARTS; part++)
        (void)file_close(&spool->fd[part], false);
    free(spool);
}

enum spool_part spool_displaced_part(struct spool *spool)
{
    enum spool_part part = SPOOL_ROOT;
    while (part < SPOOL_PARTS && is_in_place(spool, part))
        part++;
    atomic_store(&spool->checked_ns, part == SPOOL_PARTS ? monotonic_ns() : 0);
    return part;
}

bool spool_outbox_in_place(const struct spool *spool)
{
    uint64_t checked_ns = atomic_load(&spool->checked_ns);
    return monotonic_ns() - checked_ns < CHECK_TRUSTED_MS * NS_PER_MS ||
           is_in_place(spool, SPOOL_OUTBOX);
}

bool spool_ignores(const struct settings *settings, const char *name)
{
    return strncmp(name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) == 0 ||
           settings_ignores(settings, name);
}

int spool_is_served(const struct settings *settings, bool *served)
{
    struct spool_path path;
    find_path(settings, SPOOL_LOCK, &path);
    *served = false;
    int fd = open(path.text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT ? 0 : errno;

    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    int error = fcntl(fd, F_OFD_GETLK, &lock) == 0 ? 0 : errno;
    *served = !error && lock.l_type != F_UNLCK;
    close(fd);
    return error;
}

int spool_open_inbox(const struct settings *settings, int *inbox)
{
    int root;
    int error = folder_open(settings->spool, parts[SPOOL_ROOT].mode, &root);
    if (error)
        return error;
    close(root);
    return folder_open(settings->inbox, parts[SPOOL_INBOX].mode, inbox);
}
