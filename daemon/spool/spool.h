/* The spool's folders, open and locked. docs/spool.md describes the protocol.
 *
 * The descriptors never change, so any thread may use them. When someone deletes or
 * replaces a folder, a successor is opened, and work in flight ends on the old descriptors. */
#ifndef DAEMON_SPOOL_SPOOL_H
#define DAEMON_SPOOL_SPOOL_H

#include <sys/stat.h>

#include "config/settings.h"
#include "core/base/quote.h"
#include "daemon/spool/outbox.h"

enum spool_part {
    SPOOL_ROOT,
    SPOOL_LOCK,
    SPOOL_INBOX,
    SPOOL_WORK,
    SPOOL_OUTBOX,
    SPOOL_DONE,
    SPOOL_FAILED,
    SPOOL_PARTS,
};

struct spool_path {
    char text[PATH_MAX + 32];
};

struct spool {
    int fd[SPOOL_PARTS];
    struct stat identity[SPOOL_PARTS];
    struct spool_path path[SPOOL_PARTS];
    struct outbox outbox; /* on fd[SPOOL_OUTBOX] */

    size_t attempts;             /* that use it; counted by the loop's thread */
    _Atomic uint64_t checked_ns; /* when all parts were last seen in place; 0 once one was not */
};

struct spool_error {
    bool bad_settings; /* as opposed to a fault of the system */
    char message[2 * QUOTED_NAME_SIZE + 256];
};

/* Creates what is missing, takes the lock, and tries the renames that will be needed. Modes are
 * meant for a umask of 0. `predecessor`, if not NULL, shares its lock. NULL on failure. */
struct spool *spool_open(const struct settings *settings, const struct spool *predecessor,
                         struct spool_error *error);
void spool_close(struct spool *spool);

/* The first part whose path no longer leads to what was opened, or SPOOL_PARTS. */
enum spool_part spool_displaced_part(struct spool *spool);

/* It looks only if spool_displaced_part() has not just done so. */
bool spool_outbox_in_place(const struct spool *spool);

/* Whether a name in the inbox is left alone. */
bool spool_ignores(const struct settings *settings, const char *name);

/* Whether a daemon holds the lock, found without taking it. Returns 0 or an errno value. */
int spool_is_served(const struct settings *settings, bool *served);

/* Opens the inbox alone, which is created if need be. Returns 0 or an errno value. */
int spool_open_inbox(const struct settings *settings, int *inbox);

#endif
