#include "daemon/cli/sequence.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/spool/files.h"

enum {
    HELD_IN_MEMORY = 4 << 20, /* by one file */
    HELD_IN_ALL = 64 << 20,
};

void sequence_open(struct sequence *sequence, size_t count, struct terminal *terminal,
                   struct pool *pool)
{
    sequence->mutex = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    sequence->terminal = terminal;
    sequence->pool = pool;
    sequence->count = count;
}

static bool has_room(const struct sequence *sequence)
{
    return sequence->next - sequence->first < SEQUENCE_WINDOW && sequence->held_size < HELD_IN_ALL;
}

struct printout *sequence_take(struct sequence *sequence, struct pool_task *task)
{
    struct printout *printout = NULL;
    pthread_mutex_lock(&sequence->mutex);
    if (sequence->next < sequence->count && has_room(sequence)) {
        printout = &sequence->printouts[sequence->next % SEQUENCE_WINDOW];
        *printout = (struct printout){.sequence = sequence, .index = sequence->next++, .spill = -1};
    } else if (sequence->next < sequence->count) {
        task->next = sequence->parked;
        sequence->parked = task;
    }
    pthread_mutex_unlock(&sequence->mutex);
    return printout;
}

static void print(struct printout *printout, struct bytes bytes)
{
    static const struct bytes newline = {(const uint8_t *)"\n", 1};
    struct sequence *const sequence = printout->sequence;
    if (bytes.size == 0)
        return;
    if (!printout->started) {
        if (sequence->mid_line) /* a limit cut the last file short */
            terminal_print(sequence->terminal, newline);
        if (sequence->printed_any && (sequence->printed_text || printout->is_text))
            terminal_print(sequence->terminal, newline);
        printout->started = sequence->printed_any = true;
        sequence->printed_text = printout->is_text;
    }
    terminal_print(sequence->terminal, bytes);
    sequence->mid_line = bytes.data[bytes.size - 1] != '\n';
}

static void drop_held(struct printout *printout)
{
    if (printout->spill >= 0)
        close(printout->spill);
    free(printout->held);
    printout->spill = -1;
    printout->held = NULL;
    printout->held_size = printout->held_capacity = 0;
}

static void print_held(struct printout *printout)
{
    print(printout, (struct bytes){printout->held, printout->held_size});
    uint8_t piece[128 << 10];
    ssize_t got = 0;
    for (off_t at = 0;
         printout->spill >= 0 && (got = pread(printout->spill, piece, sizeof piece, at)) > 0;
         at += got)
        print(printout, (struct bytes){piece, (size_t)got});
    if (got < 0)
        printout->sequence->terminal->error = errno;
    drop_held(printout);
}

static int open_spill(struct printout *printout)
{
    const char *const folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/dominod-XXXXXX", folder && *folder ? folder : P_tmpdir);
    printout->spill = mkostemp(path, O_CLOEXEC);
    return printout->spill >= 0 && unlink(path) == 0 ? 0 : errno;
}

static int hold(struct printout *printout, struct bytes bytes)
{
    if (printout->size > HELD_IN_MEMORY) {
        const int error = printout->spill < 0 ? open_spill(printout) : 0;
        return error != 0 ? error : file_write(printout->spill, bytes);
    }
    if (printout->size > printout->held_capacity) {
        const size_t capacity = printout->size + printout->held_size;
        uint8_t *const held = realloc(printout->held, capacity);
        if (!held)
            return ENOMEM;
        printout->held = held;
        printout->held_capacity = capacity;
    }
    memcpy(printout->held + printout->held_size, bytes.data, bytes.size);
    printout->held_size += bytes.size;
    return 0;
}

int printout_write(struct printout *printout, struct bytes bytes)
{
    printout->size += bytes.size;
    if (printout->size <= SEQUENCE_HOLD_BACK || printout->index != printout->sequence->first)
        return hold(printout, bytes);
    print_held(printout);
    print(printout, bytes);
    return printout->sequence->terminal->error;
}

/* Prints without the lock, so that other workers can go on finishing files and taking new ones. */
static void print_finished(struct sequence *sequence)
{
    sequence->printing = true;
    while (sequence->first < sequence->next) {
        struct printout *const printout = &sequence->printouts[sequence->first % SEQUENCE_WINDOW];
        if (!printout->finished)
            break;
        pthread_mutex_unlock(&sequence->mutex);
        print_held(printout);
        if (printout->message)
            terminal_complain(sequence->terminal, printout->message);
        free(printout->message);
        pthread_mutex_lock(&sequence->mutex);
        sequence->held_size -= printout->size;
        sequence->first++;
    }
    sequence->printing = false;
}

bool sequence_finish(struct printout *printout, bool answered, const char *message)
{
    struct sequence *const sequence = printout->sequence;
    if (!answered && printout->size <= SEQUENCE_HOLD_BACK)
        drop_held(printout);
    printout->message = message ? strdup(message) : NULL;
    if (message && !printout->message)
        terminal_complain(sequence->terminal, message); /* better early than never */

    pthread_mutex_lock(&sequence->mutex);
    printout->finished = true;
    sequence->held_size += printout->size;
    if (!sequence->printing)
        print_finished(sequence);
    while (sequence->parked && has_room(sequence)) {
        struct pool_task *const task = sequence->parked;
        sequence->parked = task->next;
        pool_submit(sequence->pool, task);
    }
    const bool last = sequence->first == sequence->count;
    pthread_mutex_unlock(&sequence->mutex);
    return last;
}
