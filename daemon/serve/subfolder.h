/* A folder in the inbox stays there, so each scan meets it again. It gets one verdict all the same.
 * Any thread may call these. */
#ifndef DAEMON_SERVE_SUBFOLDER_H
#define DAEMON_SERVE_SUBFOLDER_H

#include "daemon/spool/spool.h"

/* It has nothing that a format would escape, so it can be found in any verdict. */
#define SUBFOLDER_REASON                                                                           \
    "this is a folder, and folders are not searched; move its files into the inbox itself"

/* Whether its verdict is in the outbox, or was there and has been collected. */
bool subfolder_is_answered(const struct spool *spool, const char *name);

void subfolder_note_answered(const struct spool *spool, const char *name);

#endif
