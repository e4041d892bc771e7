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

struct printout {
    struct terminal *terminal;
    bool is_text; /* the owner sets it */
    bool started; /* printing */
    uint64_t size;
    uint8_t *buffer;
    struct bytes held; /* in `buffer`, or in a copy of it once the job has ended */
    int overflow;      /* what comes after `held`, or -1 */
};

struct printout printout_begin(struct terminal *terminal, uint8_t buffer[PRINTOUT_BUFFER_SIZE]);
int printout_write(struct printout *printout, struct bytes bytes, bool has_turn);

/* In its turn. */
void printout_finish(struct printout *printout, bool answered);

#endif
