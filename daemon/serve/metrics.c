#include "daemon/serve/metrics.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "daemon/clock.h"
#include "daemon/serve/log.h"
#include "daemon/spool/files.h"
#include "daemon/spool/notices.h"
#include "daemon/spool/spool.h"

enum {
    LATENCY_BUCKETS = 10,
    HEARTBEAT_MS = 5000,

    /* Counting a huge backlog is slow, so it gets no more than this share of one thread. */
    COUNTING_SHARE = 50,
};

/* All members are 64 bits wide, so that two of these can be compared with memcmp. */
struct figures {
    uint64_t yes; /* boards */
    uint64_t no;
    uint64_t errors; /* files */
    uint64_t files;
    uint64_t latency_counts[LATENCY_BUCKETS];
    uint64_t latency_us;
    uint64_t backlog;
    uint64_t files_per_second;
    uint64_t busy_workers;
    uint64_t memory;
    uint64_t workers;
    uint64_t memory_limit;
    uint64_t paused;
    uint64_t failing_files;
    uint64_t dropped_lines;
};

struct metrics {
    struct figures counted; /* the loop's */
    pthread_t thread;
    sem_t wanted;

    /* While this is set, the rest is the thread's. Woken without it, the thread ends. */
    _Atomic(const struct settings *) settings;
    struct figures current;
    bool has_files;
    struct figures written;
    uint64_t updated_ms;
    uint64_t heartbeat_due_ms;
    int error; /* of the last writing */
    uint64_t count_due_ns;
};

static const uint64_t latency_bounds_us[LATENCY_BUCKETS] = {
    1000, 10000, 100000, 250000, 500000, 1000000, 10000000, 60000000, 600000000, 3600000000,
};

void metrics_count(struct metrics *metrics, const struct job_result *result, uint64_t latency_ns)
{
    struct figures *figures = &metrics->counted;
    if (result->outcome == JOB_ANSWERED) {
        figures->yes += result->tileable;
        figures->no += result->boards - result->tileable;
    } else {
        figures->errors++;
    }

    uint64_t latency_us = latency_ns / 1000;
    figures->files++;
    figures->latency_us += latency_us;
    for (size_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++)
        figures->latency_counts[bucket] += latency_us <= latency_bounds_us[bucket];
}

/* The files without a verdict, in the inbox and in work/. */
static uint64_t count_backlog(const struct settings *settings)
{
    uint64_t count = 0;
    DIR *inbox = folder_list(AT_FDCWD, settings->inbox);
    if (inbox) {
        for (const struct dirent *entry; (entry = folder_next(inbox));)
            count += entry->d_type != DT_DIR && !spool_ignores(settings, entry->d_name);
        closedir(inbox);
    }

    struct spool_path path = spool_path_of(settings, SPOOL_WORK);
    DIR *work = folder_list(AT_FDCWD, path.text);
    if (work) {
        while (folder_next(work))
            count++;
        closedir(work);
    }
    return count;
}

/* libuv has this too, but it closes the file behind the back of ThreadSanitizer. */
static uint64_t resident_memory(void)
{
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    char line[128];
    const char *pages = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    (void)fclose(file);
    return pages ? strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

static void describe(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP dominod_%s %s\n# TYPE dominod_%s %s\n", name, help, name, type);
}

static void print_gauge(FILE *out, const char *name, uint64_t value, const char *help)
{
    describe(out, name, "gauge", help);
    fprintf(out, "dominod_%s %" PRIu64 "\n", name, value);
}

static void print_verdicts(FILE *out, const struct figures *figures)
{
    describe(out, "verdicts_total", "counter", "Boards answered YES or NO, and files refused.");
    fprintf(out, "dominod_verdicts_total{verdict=\"YES\"} %" PRIu64 "\n", figures->yes);
    fprintf(out, "dominod_verdicts_total{verdict=\"NO\"} %" PRIu64 "\n", figures->no);
    fprintf(out, "dominod_verdicts_total{verdict=\"ERROR\"} %" PRIu64 "\n", figures->errors);
}

static void print_latency(FILE *out, const struct figures *figures)
{
    describe(out, "latency_seconds", "histogram", "From a file's arrival to its verdict.");
    for (size_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++)
        fprintf(out, "dominod_latency_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                (double)latency_bounds_us[bucket] / 1e6, figures->latency_counts[bucket]);
    fprintf(out, "dominod_latency_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n", figures->files);
    fprintf(out, "dominod_latency_seconds_sum %.6f\n", (double)figures->latency_us / 1e6);
    fprintf(out, "dominod_latency_seconds_count %" PRIu64 "\n", figures->files);
}

static void print_metrics(const void *subject, FILE *out)
{
    const struct figures *figures = subject;
    print_verdicts(out, figures);
    print_latency(out, figures);
    print_gauge(out, "heartbeat_timestamp_seconds", (uint64_t)time(NULL), "When this was written.");
    print_gauge(out, "backlog_files", figures->backlog, "Files that have no verdict yet.");
    print_gauge(out, "paused", figures->paused, "1 while a fault of the system holds up work.");
    print_gauge(out, "failing_files", figures->failing_files, "Files that wait for another try.");
    print_gauge(out, "workers", figures->workers, "Solver threads.");
    print_gauge(out, "busy_workers", figures->busy_workers, "Solver threads at work.");
    print_gauge(out, "memory_bytes", figures->memory, "Memory that jobs hold.");
    print_gauge(out, "memory_limit_bytes", figures->memory_limit, "Memory that jobs may hold.");
    print_gauge(out, "resident_memory_bytes", resident_memory(), "Of the whole process.");
    describe(out, "dropped_log_lines_total", "counter", "Lines that nobody was reading.");
    fprintf(out, "dominod_dropped_log_lines_total %" PRIu64 "\n", figures->dropped_lines);
}

static const struct notice metrics_notice = {"metrics.prom", 0644, print_metrics};

/* A spool that takes no new file takes no drop either, though no attempt may have noticed. */
static int write_file(struct figures figures, const struct settings *settings)
{
    figures.workers = settings->workers;
    figures.memory_limit = settings->memory;
    int error = notice_replace(settings, &metrics_notice, &figures);
    figures.paused = true;
    if (error)
        (void)notice_overwrite(settings, &metrics_notice, &figures);
    return error;
}

static void measure(struct metrics *metrics, const struct settings *settings)
{
    struct figures *now = &metrics->current;
    now->dropped_lines = log_dropped_lines();
    now->backlog = metrics->has_files ? metrics->written.backlog : 0;
    if (metrics->has_files && monotonic_ns() >= metrics->count_due_ns) {
        uint64_t spent = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        now->backlog = count_backlog(settings);
        spent = clock_ns(CLOCK_THREAD_CPUTIME_ID) - spent;
        metrics->count_due_ns = monotonic_ns() + COUNTING_SHARE * spent;
    }
    uint64_t ms = monotonic_ms() - metrics->updated_ms + 1;
    now->files_per_second = ((now->files - metrics->written.files) * 1000 + ms / 2) / ms;
    metrics->updated_ms = monotonic_ms();
}

static void update_file(struct metrics *metrics, const struct settings *settings)
{
    const struct figures *now = &metrics->current;
    if (monotonic_ms() < metrics->heartbeat_due_ms && !metrics->error &&
        memcmp(now, &metrics->written, sizeof *now) == 0 &&
        notice_exists(settings, &metrics_notice))
        return;
    metrics->written = *now;
    metrics->heartbeat_due_ms = monotonic_ms() + HEARTBEAT_MS;

    int error = write_file(*now, settings);
    if (error && error != metrics->error && error != ENOENT)
        log_line(LEVEL_ERROR, "cannot make a file in the spool: %s", strerror(error));
    metrics->error = error;
    sd_notifyf(0,
               "STATUS=%sbacklog %" PRIu64 ", %" PRIu64 " files/s, %" PRIu64 " answered, %" PRIu64
               " failed",
               now->paused || error ? "paused (see the log), " : "", now->backlog,
               now->files_per_second, now->files - now->errors, now->errors);
}

static void *run_writer(void *argument)
{
    struct metrics *metrics = argument;
    for (;;) {
        if (sem_wait(&metrics->wanted) != 0)
            continue;
        const struct settings *settings = atomic_load(&metrics->settings);
        if (!settings)
            return NULL;
        measure(metrics, settings);
        update_file(metrics, settings);
        settings_release(settings);
        atomic_store(&metrics->settings, NULL);
    }
}

struct metrics *metrics_open(void)
{
    struct metrics *metrics = calloc(1, sizeof *metrics);
    if (!metrics)
        return NULL;
    sem_init(&metrics->wanted, 0, 0);
    int error = pthread_create(&metrics->thread, NULL, run_writer, metrics);
    if (!error)
        return metrics;
    free(metrics);
    errno = error;
    return NULL;
}

void metrics_update(struct metrics *metrics, const struct settings *settings, struct gauges gauges)
{
    if (atomic_load(&metrics->settings))
        return;
    metrics->current = metrics->counted;
    metrics->current.busy_workers = gauges.usage.busy_workers;
    metrics->current.memory = gauges.usage.memory;
    metrics->current.paused = gauges.paused;
    metrics->current.failing_files = gauges.failing_files;
    metrics->has_files = gauges.has_files;
    atomic_store(&metrics->settings, settings_retain(settings));
    sem_post(&metrics->wanted);
}

void metrics_close(struct metrics *metrics, const struct settings *settings)
{
    sem_post(&metrics->wanted);
    pthread_join(metrics->thread, NULL);
    if (settings) {
        metrics->counted.backlog = count_backlog(settings);
        metrics->counted.dropped_lines = log_dropped_lines();
        (void)write_file(metrics->counted, settings);
    }
    free(metrics);
}
