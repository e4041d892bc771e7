/* From a descriptor to a reader that stands before the first board. Jobs and `verify` share it. */
#ifndef DAEMON_JOB_INPUT_H
#define DAEMON_JOB_INPUT_H

#include <sys/stat.h>

#include "config/settings.h"
#include "core/read/read.h"

enum load_outcome {
    LOAD_DONE,
    LOAD_TOO_LARGE,
    LOAD_NO_MEMORY,
    LOAD_CANCELLED,
    LOAD_CHANGED, /* the size or mtime is no longer that of input_examine() */
    LOAD_FAILED,  /* see `error` */
};

struct input {
    int fd;
    struct stat status;
    bool watched; /* by its owner, who also vouches that it stands at offset 0 */
    int error;
    struct bytes bytes;
};

/* Returns false, with `error` set, if the system fails. */
bool input_examine(struct input *input, int fd);

/* Only such a file can be loaded twice. */
static inline bool input_is_regular(const struct input *input)
{
    return S_ISREG(input->status.st_mode);
}

/* Copies up to `limit` bytes into `arena`. A mapping would let whoever cuts the file short kill the
 * process, and change bytes that have been checked. */
enum load_outcome input_load(struct input *input, uint64_t limit, const struct host *host,
                             struct arena *arena);

/* Applies the file's own lines to `options`, and starts `reader` with the result. */
enum status input_start_reader(const struct input *input, const struct settings *settings,
                               const struct host *host, struct board_options *options,
                               struct board_reader *reader, struct fault *fault);

/* Opens a file that a user named, where "-" is standard input. -1, with errno set, on failure. */
int operand_open(const char *operand);

/* What messages and verdicts call it. */
const char *operand_name(const char *operand);

/* Whether an errno value from opening or reading is about that file, and not about the system. */
bool is_fault_of_file(int error);

#endif
