/* The clock and the arithmetic that all benchmarks share. */
#ifndef TESTS_BENCH_MEASURE_H
#define TESTS_BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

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
