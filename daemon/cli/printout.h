/* One file's verdicts on their way to standard output. Functions return 0 or an errno value.
 *
 * A job never waits for its turn to print, as it may hold memory that an earlier file needs. Until
 * then its verdicts are held: in a buffer, and beyond that in a temporary file. */
#ifndef DAEMON_CLI_PRINTOUT_H
#define DAEMON_CLI_PRINTOUT_H

#include "daemon/cli/terminal.h"

enum {
    PRINTOUT_BUFFER_SIZE = 4 << 20
};

/* The owner sets `terminal`, `buffer` and `is_text`, and `overflow` to -1. */
struct printout {
    struct terminal *terminal;
    bool is_text;
    bool started; /* printing */
    uint64_t size;
    uint8_t *buffer;
    size_t held;  /* in `buffer` */
    int overflow; /* the file of what comes after that, or -1 */
};

int printout_write(struct printout *printout, struct bytes bytes, bool has_turn);

/* In its turn. `held` is the buffer's content, or a copy of it. */
void printout_finish(struct printout printout, struct bytes held, bool answered);

#endif
