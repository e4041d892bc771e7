/* Telling a file that crashes the daemon from one that was only there when it was killed.
 *
 * A crash is a signal that the process brought on itself. Its handler counts it in the names of the
 * inputs that were being answered. An input with a count is answered alone from then on, so only
 * the guilty one can reach the limit. A signal from outside counts for nothing. */
#ifndef DAEMON_SPOOL_CRASH_H
#define DAEMON_SPOOL_CRASH_H

#include "daemon/spool/attempt.h"

enum {
    CRASH_LIMIT = 3
};

/* Call it before any of the attempts runs. They must live until crash_unwatch(). */
void crash_watch(struct attempt *attempts, size_t count);
void crash_unwatch(void);

/* Lets the handler run on the calling thread even when its stack has overflowed. */
void crash_prepare_thread(void);

#endif
