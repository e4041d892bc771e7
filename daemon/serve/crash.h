/* Telling a file that crashes the daemon from one that was only there when it was killed.
 *
 * A crash is a signal that the process brought on itself. Its handler counts it in the names of the
 * inputs that were being answered. An input with a count is answered alone from then on, so only
 * the guilty one can reach the limit. A signal from outside counts for nothing. */
#ifndef DAEMON_SERVE_CRASH_H
#define DAEMON_SERVE_CRASH_H

#include "daemon/serve/attempt.h"

enum {
    CRASH_LIMIT = 3
};

/* Call it before any attempt runs. */
void crash_watch(void);

/* These enclose a worker's job. If the handler has taken the attempt in between, the second does
 * not return: the process is dying, and the handler needs the attempt as it is. */
void crash_suspect(const struct attempt *attempt);
void crash_acquit(const struct attempt *attempt);

#endif
