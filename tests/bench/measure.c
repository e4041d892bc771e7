#include "tests/bench/measure.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *running_part;
static double part_began_ms;

static void end_part(void)
{
    if (running_part)
        printf("  [%s took %.0f s]\n", running_part, (now_ms() - part_began_ms) / 1e3);
}

uint64_t bench_begin(void)
{
    require(setvbuf(stdout, NULL, _IOLBF, 0) == 0 && atexit(end_part) == 0, "bench_begin");
    const char *const seed = getenv("SEED");
    return seed ? strtoull(seed, NULL, 10) : 7001;
}

bool part_wanted(int argc, char **argv, const char *part)
{
    bool wanted = argc == 1;
    for (int index = 1; index < argc; index++)
        wanted |= strcmp(argv[index], part) == 0;
    if (wanted) {
        end_part();
        running_part = part;
        part_began_ms = now_ms();
    }
    return wanted;
}

bool family_wanted(const char *family)
{
    const char *word = getenv("FAMILIES");
    if (!word)
        return true;
    for (size_t length = 0; *word; word += length + strspn(word + length, " ")) {
        length = strcspn(word, " ");
        if (length == strlen(family) && strncmp(word, family, length) == 0)
            return true;
    }
    return false;
}

static double clock_ms(clockid_t clock)
{
    struct timespec now;
    require(clock_gettime(clock, &now) == 0, "clock_gettime");
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double now_ms(void)
{
    return clock_ms(CLOCK_MONOTONIC);
}

double thread_ms(void)
{
    return clock_ms(CLOCK_THREAD_CPUTIME_ID);
}

static int compare(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(double *values, size_t count, double fraction)
{
    qsort(values, count, sizeof *values, compare);
    return values[(size_t)((double)count * fraction)];
}

double median(double *values, size_t count)
{
    return quantile(values, count, 0.5);
}

void ratios_add(struct ratios *ratios, double ratio)
{
    ratios->least = ratios->count++ == 0 ? ratio : fmin(ratios->least, ratio);
    ratios->log_sum += log(ratio);
}

double ratios_mean(const struct ratios *ratios)
{
    return exp(ratios->log_sum / (double)ratios->count);
}

void require(bool holds, const char *what)
{
    if (!holds)
        errx(EXIT_FAILURE, "failed: %s", what);
}

const char *judged(bool met)
{
    return met ? "met" : "MISSED";
}
