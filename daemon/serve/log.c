#include "daemon/serve/log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "daemon/spool/files.h"

enum {
    BUFFER_SIZE = 8 * LOG_LINE_SIZE
};

static struct {
    bool to_journal;
    time_t second;
    char time[32]; /* of that second */
    size_t used;
    char buffer[BUFFER_SIZE];
} log_state;

void log_open(void)
{
    /* The variable is inherited, so it counts only if it describes our standard error. */
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!journal || fstat(STDERR_FILENO, &status) != 0)
        return;
    char ours[48];
    snprintf(ours, sizeof ours, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    log_state.to_journal = strcmp(journal, ours) == 0;
}

static char *write_prefix(char *line, enum log_level level)
{
    if (log_state.to_journal)
        return line + sprintf(line, "<%d>", (int)level);

    time_t now = time(NULL);
    if (now != log_state.second) {
        struct tm utc;
        strftime(log_state.time, sizeof log_state.time, "%FT%TZ ", gmtime_r(&now, &utc));
        log_state.second = now;
    }
    return stpcpy(line, log_state.time);
}

void log_line(enum log_level level, const char *format, ...)
{
    if (log_state.used > BUFFER_SIZE - LOG_LINE_SIZE)
        log_flush();
    char *line = log_state.buffer + log_state.used;
    char *end = write_prefix(line, level);
    int room = LOG_LINE_SIZE - (int)(end - line);

    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(end, (size_t)room, format, arguments);
    va_end(arguments);

    end += MIN(MAX(length, 0), room - 1);
    *end++ = '\n';
    log_state.used += (size_t)(end - line);
}

void log_flush(void)
{
    /* A log that cannot be written is no reason to stop answering. */
    (void)file_write(STDERR_FILENO, (struct bytes){(uint8_t *)log_state.buffer, log_state.used});
    log_state.used = 0;
}
