/* metrics.prom in the spool, for node_exporter's textfile collector, and systemd's status line.
 * A thread of its own counts the backlog and writes both. The functions are for the loop's. */
#ifndef DAEMON_SERVE_METRICS_H
#define DAEMON_SERVE_METRICS_H

#include "daemon/job/job.h"

struct metrics;

struct gauges {
    struct pool_usage usage;
    size_t failing_files;
    bool paused;
    bool has_files; /* false spares the count of the backlog */
};

/* NULL, with errno set, on failure. */
struct metrics *metrics_open(void);

/* Writes the file once more, unless `settings` is NULL. */
void metrics_close(struct metrics *metrics, const struct settings *settings);

void metrics_count(struct metrics *metrics, const struct job_result *result, uint64_t latency_ns);

/* Has the file written if anything has changed or a heartbeat is due, unless the last writing is
 * still under way. */
void metrics_update(struct metrics *metrics, const struct settings *settings, struct gauges gauges);

#endif
