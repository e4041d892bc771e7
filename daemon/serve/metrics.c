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
#include "daemon/spool/files.h"
#include "daemon/spool/spool.h"

enum {
    LATENCY_BUCKETS = 10,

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
    uint64_t paused;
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
    uint64_t written_ms;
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

static struct spool_path in_spool(const struct settings *settings, const char *name)
{
    struct spool_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", settings->spool, name);
    return path;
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

    struct spool_path path = in_spool(settings, "work");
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

static void print_metrics(FILE *out, const struct figures *figures, const struct settings *settings)
{
    print_verdicts(out, figures);
    print_latency(out, figures);
    print_gauge(out, "backlog_files", figures->backlog, "Files that have no verdict yet.");
    print_gauge(out, "paused", figures->paused, "1 while a fault of the system holds up work.");
    print_gauge(out, "workers", settings->workers, "Solver threads.");
    print_gauge(out, "busy_workers", figures->busy_workers, "Solver threads at work.");
    print_gauge(out, "memory_bytes", figures->memory, "Memory that jobs hold.");
    print_gauge(out, "memory_limit_bytes", settings->memory, "Memory that jobs may hold.");
    print_gauge(out, "resident_memory_bytes", resident_memory(), "Of the whole process.");
}

/* Replaces the file whole. */
static bool write_file(const struct figures *figures, const struct settings *settings)
{
    struct spool_path draft = in_spool(settings, TEMPORARY_PREFIX "metrics.tmp");
    struct spool_path final = in_spool(settings, "metrics.prom");
    int fd = open(draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644);
    if (fd < 0)
        return false;

    FILE *out = fdopen(fd, "w");
    bool written = false;
    if (out) {
        print_metrics(out, figures, settings);
        written = !ferror(out);
        written = fclose(out) == 0 && written && rename(draft.text, final.text) == 0;
    } else {
        close(fd);
    }
    if (!written)
        unlink(draft.text);
    return written;
}

static void update_file(struct metrics *metrics, const struct settings *settings)
{
    struct figures *now = &metrics->current;
    now->backlog = metrics->has_files ? metrics->written.backlog : 0;
    if (metrics->has_files && monotonic_ns() >= metrics->count_due_ns) {
        uint64_t spent = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        now->backlog = count_backlog(settings);
        spent = clock_ns(CLOCK_THREAD_CPUTIME_ID) - spent;
        metrics->count_due_ns = monotonic_ns() + COUNTING_SHARE * spent;
    }
    uint64_t ms = monotonic_ms() - metrics->written_ms + 1;
    now->files_per_second = ((now->files - metrics->written.files) * 1000 + ms / 2) / ms;

    /* An idle daemon leaves the disk alone. */
    struct spool_path path = in_spool(settings, "metrics.prom");
    if (metrics->written_ms && memcmp(now, &metrics->written, sizeof *now) == 0 &&
        file_exists(AT_FDCWD, path.text)) {
        metrics->written_ms = monotonic_ms();
        return;
    }
    sd_notifyf(0,
               "STATUS=%sbacklog %" PRIu64 ", %" PRIu64 " files/s, %" PRIu64 " answered, %" PRIu64
               " failed",
               now->paused ? "paused (see the log), " : "", now->backlog, now->files_per_second,
               now->files - now->errors, now->errors);
    metrics->written = *now;
    metrics->written_ms = write_file(now, settings) ? monotonic_ms() : 0;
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
        write_file(&metrics->counted, settings);
    }
    free(metrics);
}
