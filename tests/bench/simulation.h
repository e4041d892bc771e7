/* What a solve would take on more workers than this machine has.
 *
 * A simulated host runs everything on the calling thread, times each task of parallel_for by
 * processor time, and deals the tasks out as the pool does: in order, each to the worker that is
 * free first, once it has been woken. It knows nothing of memory bandwidth or shared caches. */
#ifndef TESTS_BENCH_SIMULATION_H
#define TESTS_BENCH_SIMULATION_H

#include "core/base/host.h"

enum {
    SIMULATED_WORKERS = 16
};

/* What the pool takes for a parallel_for beside its tasks. */
struct loop_cost {
    double wake_ms;       /* of the caller's time, for each helper that it wakes */
    double round_trip_ms; /* until a sleeping helper has run a task and the caller knows */
};

struct simulation {
    struct loop_cost cost;
    size_t loops;
    double task_ms;                        /* of all tasks together */
    double loop_ms[SIMULATED_WORKERS + 1]; /* of all loops, by the number of workers */
};

struct host simulated_host(struct simulation *simulation);

/* The time on 1 to SIMULATED_WORKERS workers of a run that took `total_ms` of processor time. */
double simulated_ms(const struct simulation *simulation, double total_ms, size_t workers);

/* Calls job(host, argument) on a new pool, with a host that has the pool's threads. */
void run_on_pool(size_t workers, void (*job)(const struct host *host, void *argument),
                 void *argument);

/* Measures it on a pool of two workers. */
struct loop_cost measure_loop_cost(void);

#endif
