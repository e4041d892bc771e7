#include "daemon/serve/log.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/clock.h"
#include "daemon/spool/files.h"

enum {
    BUFFER_SIZE = 16 * LOG_LINE_SIZE,
    READER_PATIENCE_MS = 1000,
};

/* `lock` guards all of it. Lines go to one buffer while the thread writes the other. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t wanted;
    pthread_cond_t progress;
    pthread_t thread;
    bool to_journal;
    bool writing;
    bool stalled; /* the write under way has used up someone's patience */
    bool closing;
    uint64_t dropped;
    uint64_t dropped_and_told;
    time_t second;
    char time[32]; /* of that second */
    size_t filling;
    size_t used;
    char buffers[2][BUFFER_SIZE];
} logger = {
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .wanted = PTHREAD_COND_INITIALIZER,
};

static char *write_prefix(char *line, enum log_level level)
{
    if (logger.to_journal)
        return line + sprintf(line, "<%d>", (int)level);

    time_t now = time(NULL);
    if (now != logger.second) {
        struct tm utc;
        strftime(logger.time, sizeof logger.time, "%FT%TZ ", gmtime_r(&now, &utc));
        logger.second = now;
    }
    return stpcpy(line, logger.time);
}

void log_line(enum log_level level, const char *format, ...)
{
    pthread_mutex_lock(&logger.lock);
    if (logger.used > BUFFER_SIZE - LOG_LINE_SIZE) {
        logger.dropped++;
    } else {
        char *line = logger.buffers[logger.filling] + logger.used;
        char *end = write_prefix(line, level);
        int room = LOG_LINE_SIZE - (int)(end - line);

        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(end, (size_t)room, format, arguments);
        va_end(arguments);

        end += MIN(MAX(length, 0), room - 1);
        *end++ = '\n';
        logger.used += (size_t)(end - line);
    }
    pthread_mutex_unlock(&logger.lock);
}

static void write_buffer(void)
{
    struct bytes lines = {(uint8_t *)logger.buffers[logger.filling], logger.used};
    uint64_t untold = logger.dropped - logger.dropped_and_told;
    logger.dropped_and_told = logger.dropped;
    logger.filling ^= 1;
    logger.used = 0;
    logger.writing = true;
    pthread_cond_broadcast(&logger.progress);
    pthread_mutex_unlock(&logger.lock);

    if (untold)
        log_line(LEVEL_WARNING, "%" PRIu64 " lines were dropped here, as nobody read the log",
                 untold);
    (void)file_write(STDERR_FILENO, lines); /* a broken log is no reason to stop answering */

    pthread_mutex_lock(&logger.lock);
    logger.writing = logger.stalled = false;
    pthread_cond_broadcast(&logger.progress);
}

static void *run_writer(void *unused)
{
    pthread_mutex_lock(&logger.lock);
    while (!logger.closing) {
        if (logger.used > 0)
            write_buffer();
        else
            pthread_cond_wait(&logger.wanted, &logger.lock);
    }
    pthread_mutex_unlock(&logger.lock);
    return unused;
}

int log_open(void)
{
    /* The variable is inherited, so it counts only if it describes our standard error. */
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat status;
    if (journal && fstat(STDERR_FILENO, &status) == 0) {
        char ours[48];
        snprintf(ours, sizeof ours, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
        logger.to_journal = strcmp(journal, ours) == 0;
    }

    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&logger.progress, &monotonic);
    return pthread_create(&logger.thread, NULL, run_writer, NULL);
}

void log_flush(void)
{
    pthread_mutex_lock(&logger.lock);
    if (logger.used > 0)
        pthread_cond_signal(&logger.wanted);
    pthread_mutex_unlock(&logger.lock);
}

/* With the lock: waits until no more than `most` bytes are left, or with 0 until all is written. */
static void await_writer(size_t most, uint64_t patience_ms)
{
    uint64_t until_ms = monotonic_ms() + patience_ms;
    struct timespec until = {(time_t)(until_ms / 1000), (long)(until_ms % 1000 * NS_PER_MS)};
    pthread_cond_signal(&logger.wanted);
    while (!logger.stalled && (logger.used > most || (most == 0 && logger.writing)))
        if (pthread_cond_timedwait(&logger.progress, &logger.lock, &until) != 0)
            logger.stalled = true;
}

void log_make_room(void)
{
    pthread_mutex_lock(&logger.lock);
    if (logger.used > BUFFER_SIZE / 2)
        await_writer(BUFFER_SIZE / 2, READER_PATIENCE_MS);
    pthread_mutex_unlock(&logger.lock);
}

void log_drain(uint64_t patience_ms)
{
    pthread_mutex_lock(&logger.lock);
    await_writer(0, patience_ms);
    pthread_mutex_unlock(&logger.lock);
}

void log_close(void)
{
    pthread_mutex_lock(&logger.lock);
    await_writer(0, READER_PATIENCE_MS);
    logger.closing = true;
    bool stuck = logger.writing;
    pthread_cond_signal(&logger.wanted);
    pthread_mutex_unlock(&logger.lock);
    if (stuck)
        pthread_detach(logger.thread);
    else
        pthread_join(logger.thread, NULL);
}

uint64_t log_dropped_lines(void)
{
    pthread_mutex_lock(&logger.lock);
    uint64_t dropped = logger.dropped;
    pthread_mutex_unlock(&logger.lock);
    return dropped;
}
