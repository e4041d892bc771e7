/* The daemon's log, on standard error. A line starts with its priority if the journal reads it, and
 * otherwise with the time. Lines collect until log_flush(). For the loop's thread. */
#ifndef DAEMON_SERVE_LOG_H
#define DAEMON_SERVE_LOG_H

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

void log_open(void);

/* Users' text must have passed through core/base/quote.h. */
__attribute__((format(printf, 2, 3))) void log_line(enum log_level level, const char *format, ...);

void log_flush(void);

#endif
