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

/* Where the handler finds an attempt while its job runs. It outlives the attempt, whose memory may
 * be filled anew at any moment of a crash. */
struct suspect {
    _Atomic(struct attempt *) attempt;
};

/* Call it before any attempt runs. The suspects are zeroed, and live until crash_unwatch(). */
void crash_watch(struct suspect *suspects, size_t count);
void crash_unwatch(void);

/* These enclose the job of a claimed drop. If the handler has taken the attempt in between, the
 * second does not return: the process is dying, and the handler needs the attempt as it is. */
void crash_suspect(struct attempt *attempt);
void crash_acquit(struct attempt *attempt);

/* Lets the handler run on the calling thread even when its stack has overflowed. */
void crash_prepare_thread(void);

#endif
