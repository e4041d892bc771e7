/* The daemon's log, on standard error. A line starts with its priority if the journal reads it, and
 * otherwise with the time.
 *
 * A thread of its own writes the lines, so a reader that has stopped cannot stop the daemon. Lines
 * that find no room are counted and dropped. Any thread may log. */
#ifndef DAEMON_SERVE_LOG_H
#define DAEMON_SERVE_LOG_H

#include <stdint.h>

/* syslog's numbers. */
enum log_level {
    LEVEL_ERROR = 3,
    LEVEL_WARNING = 4,
    LEVEL_NOTICE = 5,
    LEVEL_INFO = 6,
};

enum {
    LOG_LINE_SIZE = 4096 /* more than a quoted name and a reason take */
};

/* Returns 0 or an errno value. */
int log_open(void);

/* Waits for up to `patience_ms` until all lines are written. */
void log_drain(uint64_t patience_ms);
void log_close(void);

/* It never waits. Users' text must have passed through core/base/quote.h. */
__attribute__((format(printf, 2, 3))) void log_line(enum log_level level, const char *format, ...);

/* Lines collect until this is called. */
void log_flush(void);

/* For whoever logs many lines: waits for a reader that is slow, but not for one that has stopped.
 */
void log_make_room(void);

uint64_t log_dropped_lines(void);

#endif
