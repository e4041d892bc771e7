/* The clock and the arithmetic that all benchmarks share. */
#ifndef TESTS_BENCH_MEASURE_H
#define TESTS_BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Makes each line of output appear at once, and returns the first seed: $SEED if that is set. The
 * default is one that nothing was tuned on. */
uint64_t bench_begin(void);

/* Whether the arguments name that part of a benchmark, or name none. */
bool part_wanted(int argc, char **argv, const char *part);

/* Wall-clock time since some fixed moment. */
double now_ms(void);

/* Sorts the values, and returns the one that `fraction` of them lie below. */
double quantile(double *values, size_t count, double fraction);
double median(double *values, size_t count);

/* Ends the benchmark with a message, unless `holds`. */
void require(bool holds, const char *what);

/* "met" or "MISSED", to print beside a target. */
const char *judged(bool met);

#endif
