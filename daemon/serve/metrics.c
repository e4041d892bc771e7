#include "daemon/serve/metrics.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/spool/files.h"
#include "daemon/spool/spool.h"

static const uint64_t latency_bounds_us[LATENCY_BUCKETS] = {
    1000, 10000, 100000, 250000, 500000, 1000000, 10000000, 60000000, 600000000, 3600000000,
};

void metrics_count(struct metrics *metrics, const struct job_result *result, uint64_t latency_ns)
{
    if (result->outcome == JOB_ANSWERED) {
        metrics->yes += result->tileable;
        metrics->no += result->boards - result->tileable;
    } else {
        metrics->errors++;
    }

    uint64_t latency_us = latency_ns / 1000;
    metrics->files++;
    metrics->latency_us += latency_us;
    size_t bucket = 0;
    while (bucket < LATENCY_BUCKETS && latency_us > latency_bounds_us[bucket])
        bucket++;
    if (bucket < LATENCY_BUCKETS)
        metrics->latency_counts[bucket]++;
}

static struct spool_path in_spool(const struct settings *settings, const char *name)
{
    struct spool_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", settings->spool, name);
    return path;
}

uint64_t metrics_count_backlog(const struct settings *settings)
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

static void print_verdicts(FILE *out, const struct metrics *metrics)
{
    describe(out, "verdicts_total", "counter", "Boards answered YES or NO, and files refused.");
    fprintf(out, "dominod_verdicts_total{verdict=\"YES\"} %" PRIu64 "\n", metrics->yes);
    fprintf(out, "dominod_verdicts_total{verdict=\"NO\"} %" PRIu64 "\n", metrics->no);
    fprintf(out, "dominod_verdicts_total{verdict=\"ERROR\"} %" PRIu64 "\n", metrics->errors);
}

static void print_latency(FILE *out, const struct metrics *metrics)
{
    describe(out, "latency_seconds", "histogram", "From a file's arrival to its verdict.");
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
        count += metrics->latency_counts[bucket];
        fprintf(out, "dominod_latency_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                (double)latency_bounds_us[bucket] / 1e6, count);
    }
    fprintf(out, "dominod_latency_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n", metrics->files);
    fprintf(out, "dominod_latency_seconds_sum %.6f\n", (double)metrics->latency_us / 1e6);
    fprintf(out, "dominod_latency_seconds_count %" PRIu64 "\n", metrics->files);
}

static void print_metrics(FILE *out, const struct metrics *metrics, const struct settings *settings)
{
    print_verdicts(out, metrics);
    print_latency(out, metrics);
    print_gauge(out, "backlog_files", metrics->backlog, "Files that have no verdict yet.");
    print_gauge(out, "paused", metrics->paused, "1 while a fault of the system holds up work.");
    print_gauge(out, "workers", settings->workers, "Solver threads.");
    print_gauge(out, "busy_workers", metrics->busy_workers, "Solver threads at work.");
    print_gauge(out, "memory_bytes", metrics->memory, "Memory that jobs hold.");
    print_gauge(out, "memory_limit_bytes", settings->memory, "Memory that jobs may hold.");
    print_gauge(out, "resident_memory_bytes", resident_memory(), "Of the whole process.");
}

bool metrics_write(const struct metrics *metrics, const struct settings *settings)
{
    struct spool_path draft = in_spool(settings, TEMPORARY_PREFIX "metrics.tmp");
    struct spool_path final = in_spool(settings, "metrics.prom");
    int fd = open(draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644);
    if (fd < 0)
        return false;

    FILE *out = fdopen(fd, "w");
    bool written = false;
    if (out) {
        print_metrics(out, metrics, settings);
        written = !ferror(out);
        written = fclose(out) == 0 && written && rename(draft.text, final.text) == 0;
    } else {
        close(fd);
    }
    if (!written)
        unlink(draft.text);
    return written;
}

bool metrics_written(const struct settings *settings)
{
    struct spool_path path = in_spool(settings, "metrics.prom");
    return file_exists(AT_FDCWD, path.text);
}
