#include "daemon/serve/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "daemon/clock.h"
#include "daemon/serve/log.h"
#include "daemon/serve/metrics.h"
#include "daemon/serve/notify.h"

enum {
    FIRST_PROGRESS_MS = 2000,
    PROGRESS_INTERVAL_MS = 10000,

    /* Counting a huge backlog is slow, so it gets no more than this share of one thread. */
    COUNTING_SHARE = 50,
    STATUS_SIZE = 128,
};

/* Listing the inbox and writing the file are done on one of libuv's threads. */
struct writing {
    uv_work_t request;
    const struct settings *settings; /* NULL when none is under way */
    struct metrics metrics;
    uint64_t count_due_ns;
    bool done;
};

struct report {
    struct writing writing; /* first: see write_metrics() */
    uv_loop_t *loop;
    struct metrics metrics;

    uint64_t tick_ms;     /* of the latest tick */
    uint64_t interval_ms; /* since the one before */
    uint64_t files_at_tick;
    uint64_t files_per_second;
    char status[STATUS_SIZE];
};

struct report *report_open(uv_loop_t *loop)
{
    struct report *report = calloc(1, sizeof *report);
    if (report)
        report->loop = loop;
    return report;
}

void report_verdict(struct report *report, const struct attempt *attempt)
{
    const struct job_result *result = &attempt->job.result;
    metrics_count(&report->metrics, result, attempt->latency_ns);

    char name[QUOTED_NAME_SIZE];
    quote_string(name, sizeof name, attempt->drop->name.text);
    uint64_t us = attempt->work_ns / 1000;
    if (result->outcome != JOB_ANSWERED) {
        char line[32] = "";
        if (result->fault.line)
            snprintf(line, sizeof line, "line %" PRIu64 ": ", result->fault.line);
        log_line(LEVEL_WARNING, "\"%s\": ERROR, %" PRIu64 " bytes, %" PRIu64 ".%03u ms: %s%s", name,
                 result->file_size, us / 1000, (unsigned)(us % 1000), line, result->fault.reason);
        return;
    }

    char counts[64];
    const char *answer = result->tileable ? "YES" : "NO";
    if (result->boards != 1) {
        snprintf(counts, sizeof counts, "%" PRIu64 " YES and %" PRIu64 " NO", result->tileable,
                 result->boards - result->tileable);
        answer = counts;
    }
    log_line(LEVEL_INFO, "\"%s\": %s, %" PRIu64 " cells, %" PRIu64 " bytes, %" PRIu64 ".%03u ms",
             name, answer, result->cells, result->file_size, us / 1000, (unsigned)(us % 1000));
}

static uint64_t progress_lines_by(uint64_t ms)
{
    return ms < FIRST_PROGRESS_MS ? 0 : 1 + (ms - FIRST_PROGRESS_MS) / PROGRESS_INTERVAL_MS;
}

static void report_progress(void *context, const struct attempt *attempt)
{
    const struct report *report = context;
    char description[JOB_DESCRIPTION_SIZE];
    uint64_t ms = job_describe(&attempt->job, description);
    uint64_t before = ms > report->interval_ms ? ms - report->interval_ms : 0;
    if (progress_lines_by(ms) == progress_lines_by(before))
        return;
    char name[QUOTED_NAME_SIZE];
    log_line(LEVEL_INFO, "\"%s\": still at work after %" PRIu64 " s: %s",
             quote_string(name, sizeof name, attempt->drop->name.text), ms / 1000, description);
}

static void write_metrics(uv_work_t *request)
{
    struct writing *writing = (struct writing *)request;
    uint64_t started = monotonic_ns();
    if (started >= writing->count_due_ns) {
        uint64_t spent = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        writing->metrics.backlog = metrics_count_backlog(writing->settings);
        spent = clock_ns(CLOCK_THREAD_CPUTIME_ID) - spent;
        writing->count_due_ns = started + COUNTING_SHARE * spent;
    }
    writing->done = metrics_write(&writing->metrics, writing->settings);
}

static void update_status(struct report *report)
{
    const struct metrics *metrics = &report->metrics;
    char status[STATUS_SIZE];
    snprintf(status, sizeof status,
             "%sbacklog %" PRIu64 ", %" PRIu64 " files/s, %" PRIu64 " answered, %" PRIu64 " failed",
             metrics->paused ? "paused (see the log), " : "", metrics->backlog,
             report->files_per_second, metrics->files - metrics->errors, metrics->errors);
    if (strcmp(status, report->status) != 0)
        notify_status(status);
    stpcpy(report->status, status);
}

static void on_written(uv_work_t *request, int status)
{
    (void)status; /* nothing cancels it */
    struct report *report = (struct report *)request;
    report->metrics.backlog = report->writing.metrics.backlog;
    settings_release(report->writing.settings);
    report->writing.settings = NULL;
    update_status(report);
}

/* An idle daemon leaves the disk alone. */
static bool has_news(const struct report *report, const struct settings *settings)
{
    return !report->writing.done || report->metrics.backlog > 0 ||
           memcmp(&report->metrics, &report->writing.metrics, sizeof report->metrics) != 0 ||
           !metrics_written(settings);
}

void report_tick(struct report *report, const struct crew *crew, const struct settings *settings,
                 bool waiting, bool paused)
{
    uint64_t now_ms = monotonic_ns() / NS_PER_MS;
    report->interval_ms = now_ms - report->tick_ms;
    report->tick_ms = now_ms;
    crew_visit(crew, report_progress, report);

    struct metrics *metrics = &report->metrics;
    struct pool_usage usage = crew_usage(crew);
    metrics->busy_workers = usage.busy_workers;
    metrics->memory = usage.memory;
    metrics->paused = paused;
    if (report->interval_ms > 0)
        report->files_per_second =
            ((metrics->files - report->files_at_tick) * 1000 + report->interval_ms / 2) /
            report->interval_ms;
    report->files_at_tick = metrics->files;

    struct writing *writing = &report->writing;
    if (writing->settings || (!waiting && !has_news(report, settings))) {
        update_status(report);
        return;
    }
    writing->settings = settings_retain(settings);
    writing->metrics = *metrics;
    if (!waiting && metrics->backlog > 0)
        writing->count_due_ns = 0;
    uv_queue_work(report->loop, &writing->request, write_metrics, on_written);
}

void report_close(struct report *report, const struct settings *settings)
{
    if (settings) {
        report->metrics.busy_workers = report->metrics.memory = report->metrics.paused = 0;
        report->metrics.backlog = metrics_count_backlog(settings);
        metrics_write(&report->metrics, settings);
    }
    free(report);
}
