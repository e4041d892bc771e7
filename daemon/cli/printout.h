/* One file's verdicts on their way to standard output. Functions return 0 or an errno value.
 *
 * A job never waits for its turn to print, as it may hold memory that an earlier file needs. Until
 * then its verdicts are held: in a buffer, and beyond that in a temporary file. */
#ifndef DAEMON_CLI_PRINTOUT_H
#define DAEMON_CLI_PRINTOUT_H

#include "daemon/cli/terminal.h"

enum {
    /* A file that turns out bad may have been misread all along, so none of its verdicts are
     * printed. Only if they come to more than this can they not be taken back. */
    PRINTOUT_HOLD_BACK = 64 << 10
};

/* The owner sets `terminal`, the buffer and `is_text`, and `overflow` to -1. */
struct printout {
    struct terminal *terminal;
    bool is_text;
    bool started; /* printing */
    uint64_t size;
    uint8_t *buffer;
    size_t capacity; /* at least PRINTOUT_HOLD_BACK */
    size_t held;     /* in `buffer` */
    int overflow;    /* the file of what comes after that, or -1 */
};

int printout_write(struct printout *printout, struct bytes bytes, bool has_turn);

/* In its turn. `held` is the buffer's content, or a copy of it. */
void printout_finish(struct printout printout, struct bytes held, bool answered);

#endif
