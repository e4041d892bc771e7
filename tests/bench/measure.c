#include "tests/bench/measure.h"

#include <err.h>
#include <stdlib.h>
#include <time.h>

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
