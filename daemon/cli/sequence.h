/* Files are answered in any order, and their verdicts and messages are printed in theirs.
 *
 * No job ever waits for its turn, as it may hold memory that the first in line needs. That one
 * prints as it goes. The others hold their verdicts, in a temporary file if they are large, and no
 * new file is handed out while too much is held. */
#ifndef DAEMON_CLI_SEQUENCE_H
#define DAEMON_CLI_SEQUENCE_H

#include "daemon/cli/terminal.h"
#include "daemon/pool/pool.h"

enum {
    SEQUENCE_WINDOW = 4096, /* files that may be under way or held */

    /* A file that turns out bad may have been misread all along, so none of its verdicts are
     * printed. Only if they come to more than this can they not be taken back. */
    SEQUENCE_HOLD_BACK = 64 << 10,
};

/* One file's output. It belongs to whoever took it, until sequence_finish(). */
struct printout {
    struct sequence *sequence;
    size_t index;
    bool is_text; /* the owner sets it: text blocks want an empty line between them */

    uint64_t size;
    bool started; /* printing */
    bool finished;
    uint8_t *held;
    size_t held_size;
    size_t held_capacity;
    int spill; /* what comes after `held`, or -1 */
    char *message;
};

struct sequence {
    pthread_mutex_t mutex;
    struct terminal *terminal;
    struct pool *pool;
    size_t count;
    size_t next;
    atomic_size_t first; /* in line; whoever holds that printout may print without the mutex */
    uint64_t held_size;  /* of finished printouts */
    struct pool_task *parked;
    bool printing; /* a worker is printing finished printouts, and will come to any that follow */

    bool printed_any;
    bool printed_text;
    bool mid_line;
    struct printout printouts[SEQUENCE_WINDOW];
};

/* `sequence` is zeroed. */
void sequence_open(struct sequence *sequence, size_t count, struct terminal *terminal,
                   struct pool *pool);

/* The next file's printout, or NULL. If only too much is held for now, `task` will be submitted
 * again, so it must return without touching anything. */
struct printout *sequence_take(struct sequence *sequence, struct pool_task *task);

/* Returns 0 or an errno value. */
int printout_write(struct printout *printout, struct bytes bytes);

/* `message` is a line for standard error, or NULL. Returns whether that was the last file. */
bool sequence_finish(struct printout *printout, bool answered, const char *message);

#endif
