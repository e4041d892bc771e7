/* What operators see: a line for each file, progress of long jobs, metrics and the status line.
 * For the loop's thread. */
#ifndef DAEMON_SERVE_REPORT_H
#define DAEMON_SERVE_REPORT_H

#include "daemon/serve/crew.h"

enum {
    REPORT_INTERVAL_MS = 1000
};

struct report;

/* NULL when memory runs out. */
struct report *report_open(struct uv_loop_s *loop);

/* After the loop has ended. Writes the last metrics, unless `settings` is NULL. */
void report_close(struct report *report, const struct settings *settings);

/* For an attempt that has published. */
void report_verdict(struct report *report, const struct attempt *attempt);

/* To be called every REPORT_INTERVAL_MS. `waiting` tells that files are known to be waiting. */
void report_tick(struct report *report, const struct crew *crew, const struct settings *settings,
                 bool waiting, bool paused);

#endif
