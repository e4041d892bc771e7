#include "daemon/cli/printout.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/spool/files.h"

static void print_held(struct printout *printout, struct bytes held)
{
    if (!printout->started)
        terminal_begin_file(printout->terminal, printout->is_text);
    printout->started = true;
    terminal_print(printout->terminal, held);
    printout->held = 0;
    static uint8_t piece[128 << 10]; /* only the file that has the turn is printed */
    ssize_t got = 0;
    for (off_t at = 0;
         printout->overflow >= 0 && (got = pread(printout->overflow, piece, sizeof piece, at)) > 0;
         at += got)
        terminal_print(printout->terminal, (struct bytes){piece, (size_t)got});
    if (got < 0)
        printout->terminal->error = errno;
    (void)file_close(&printout->overflow, false);
}

static int open_overflow(struct printout *printout)
{
    const char *const folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/dominod-XXXXXX", folder && *folder ? folder : P_tmpdir);
    printout->overflow = mkostemp(path, O_CLOEXEC);
    return printout->overflow >= 0 && unlink(path) == 0 ? 0 : errno;
}

static int hold(struct printout *printout, struct bytes bytes)
{
    const size_t fitting = MIN(bytes.size, printout->capacity - printout->held);
    memcpy(printout->buffer + printout->held, bytes.data, fitting);
    printout->held += fitting;
    if (fitting == bytes.size)
        return 0;
    const int error = printout->overflow < 0 ? open_overflow(printout) : 0;
    const struct bytes rest = {bytes.data + fitting, bytes.size - fitting};
    return error != 0 ? error : file_write(printout->overflow, rest);
}

int printout_write(struct printout *printout, struct bytes bytes, bool has_turn)
{
    printout->size += bytes.size;
    if (printout->size <= PRINTOUT_HOLD_BACK || !has_turn)
        return hold(printout, bytes);
    print_held(printout, (struct bytes){printout->buffer, printout->held});
    terminal_print(printout->terminal, bytes);
    return printout->terminal->error;
}

void printout_finish(struct printout printout, struct bytes held, bool answered)
{
    if (answered || printout.size > PRINTOUT_HOLD_BACK)
        print_held(&printout, held);
}
