/* The floor under any such daemon: the system calls that it cannot avoid, and nothing else.
 *
 * For each file: claim, open, read, close, create, write, close, publish, retire. If `durable`, the
 * daemon's syncs too, in groups of 64. It solves nothing, checks nothing and logs nothing. */
#ifndef TESTS_BENCH_FLOOR_H
#define TESTS_BENCH_FLOOR_H

#include <stdbool.h>
#include <stddef.h>

/* Empties inbox/ into done/ and outbox/, by way of work/, all in the current folder. */
void floor_run(size_t threads, bool durable, size_t verdict_size);

#endif
