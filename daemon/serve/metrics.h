/* metrics.prom in the spool, in Prometheus' text format, for node_exporter's textfile collector. */
#ifndef DAEMON_SERVE_METRICS_H
#define DAEMON_SERVE_METRICS_H

#include "daemon/job/job.h"

enum {
    LATENCY_BUCKETS = 10
};

/* All members are 64 bits wide, so that two of these can be compared with memcmp. */
struct metrics {
    uint64_t yes; /* boards */
    uint64_t no;
    uint64_t errors; /* files */
    uint64_t files;
    uint64_t latency_counts[LATENCY_BUCKETS]; /* each of its own range alone */
    uint64_t latency_us;

    uint64_t backlog;
    uint64_t busy_workers;
    uint64_t memory;
    uint64_t paused;
};

void metrics_count(struct metrics *metrics, const struct job_result *result, uint64_t latency_ns);

/* These go by the settings' paths and share nothing, so any thread may call them. */

/* The files without a verdict, in the inbox and in work/. It lists both. */
uint64_t metrics_count_backlog(const struct settings *settings);

/* Replaces the file whole. */
bool metrics_write(const struct metrics *metrics, const struct settings *settings);
bool metrics_written(const struct settings *settings);

#endif
