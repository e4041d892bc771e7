/* From a descriptor to a reader that stands before the first board. Jobs and `verify` share it. */
#ifndef DAEMON_JOB_INPUT_H
#define DAEMON_JOB_INPUT_H

#include <sys/stat.h>

#include "config/settings.h"
#include "core/read/read.h"

/* STATUS_BAD_INPUT comes with a fault, and `error` or `changed` tell if the content is not to
 * blame. */
struct input {
    int fd;
    struct stat status;
    bool watched;        /* by its owner, who also vouches that it stands at offset 0 */
    atomic_int error;    /* an errno value */
    atomic_bool changed; /* since input_open() */
    struct bytes bytes;
};

/* `fd` is borrowed, or is -1 with errno set by the failure to open it. With a `status`, which
 * spares system calls, the file is `watched`. */
enum status input_open(struct input *input, int fd, const struct stat *status, struct fault *fault);

/* Only such a file can be loaded twice. */
static inline bool input_is_regular(const struct input *input)
{
    return S_ISREG(input->status.st_mode);
}

/* Copies the file into `arena`, up to the `limit` of the setting `key`. A mapping would let whoever
 * cuts the file short kill the process, and change bytes that have been checked. */
enum status input_load(struct input *input, const char *key, uint64_t limit,
                       const struct host *host, struct arena *arena, struct fault *fault);

/* The fault "EXCESS than KEY = LIMIT allows". Returns STATUS_BAD_INPUT. */
enum status fault_past_size(struct fault *fault, const char *excess, const char *key,
                            uint64_t limit);

/* Applies the file's own lines to `options`, and starts `reader` with the result. */
enum status input_start_reader(const struct input *input, const struct settings *settings,
                               const struct host *host, struct board_options *options,
                               struct board_reader *reader, struct fault *fault);

/* Like read(), but it also waits for a descriptor that someone has made non-blocking. */
ssize_t read_waiting(int fd, void *buffer, size_t size);

/* Opens a file that a user named, where "-" is standard input. -1, with errno set, on failure. */
int operand_open(const char *operand);

/* What messages and verdicts call it. */
const char *operand_name(const char *operand);

/* Whether an errno value from opening or reading is about that file, and not about the system. */
bool is_fault_of_file(int error);

#endif
