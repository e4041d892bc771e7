/* The clock and the arithmetic that all benchmarks share. */
#ifndef TESTS_BENCH_MEASURE_H
#define TESTS_BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Makes each line of output appear at once, and returns the first seed: $SEED if that is set. The
 * default is one that nothing was tuned on. */
uint64_t bench_begin(void);

/* Whether the arguments name that part of a benchmark, or name none. If so the part begins,
 * and its duration is printed when the next one does or the program ends. */
bool part_wanted(int argc, char **argv, const char *part);

/* Whether $FAMILIES, a list of words, names that family or is not set. */
bool family_wanted(const char *family);

/* Wall-clock time since some fixed moment, and the calling thread's processor time. */
double now_ms(void);
double thread_ms(void);

/* Sorts the values, and returns the one that `fraction` of them lie below. */
double quantile(double *values, size_t count, double fraction);
double median(double *values, size_t count);

/* Starts as all zeros. */
struct ratios {
    size_t count;
    double log_sum;
    double least;
};

void ratios_add(struct ratios *ratios, double ratio);
double ratios_mean(const struct ratios *ratios); /* geometric */

/* Ends the benchmark with a message, unless `holds`. */
void require(bool holds, const char *what);

/* "met" or "MISSED", to print beside a target. */
const char *judged(bool met);

#endif
