#include "tests/bench/measure.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

uint64_t bench_begin(void)
{
    require(setvbuf(stdout, NULL, _IOLBF, 0) == 0, "setvbuf");
    const char *const seed = getenv("SEED");
    return seed ? strtoull(seed, NULL, 10) : 7001;
}

bool part_wanted(int argc, char **argv, const char *part)
{
    for (int index = 1; index < argc; index++)
        if (strcmp(argv[index], part) == 0)
            return true;
    return argc == 1;
}

double now_ms(void)
{
    struct timespec now;
    require(clock_gettime(CLOCK_MONOTONIC, &now) == 0, "clock_gettime");
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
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

void require(bool holds, const char *what)
{
    if (!holds)
        errx(EXIT_FAILURE, "failed: %s", what);
}

const char *judged(bool met)
{
    return met ? "met" : "MISSED";
}
