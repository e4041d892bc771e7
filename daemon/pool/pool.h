/* The worker threads. Each has an arena, and all arenas share one budget.
 *
 * A task is any function that wants a worker: it typically opens a file, calls job_run() and tells
 * its owner. Tasks start in the order of submission. A worker that finds no task helps a running
 * job (pool/worker.h). Workers take no signals but those that they cause. */
#ifndef DAEMON_POOL_POOL_H
#define DAEMON_POOL_POOL_H

#include <stdbool.h>
#include <stddef.h>

enum {
    POOL_SPARE_THREADS = 8,    /* that stand in for workers which wait to run alone */
    POOL_CALLS_PER_WORKER = 2, /* helpers that each worker wakes when it takes up shared work */
};

struct pool;
struct worker;

/* To be embedded in the owner's record. The pool does not touch it once `run` has been called, so
 * `run` may free it or submit it again. */
struct pool_task {
    void (*run)(struct pool_task *task, struct worker *worker);
    struct pool_task *next; /* the pool's */
};

struct pool_usage {
    size_t busy_workers; /* running a task or helping one */
    size_t memory;       /* bytes that arenas and waiting output hold */
};

/* NULL, with errno set, when the system refuses. */
struct pool *pool_open(size_t workers, size_t memory);

/* Waits until all tasks have run, those that they submit included, and frees the pool. */
void pool_close(struct pool *pool);

/* From any thread, tasks included. It never waits and never fails. */
void pool_submit(struct pool *pool, struct pool_task *task);

/* Output that waits for its turn counts against the memory too, and may take up to an eighth of it.
 * Only a job that runs alone gets all the memory regardless, so that whether a file fits depends on
 * no other file. From any thread; pool_hold() returns false if there is no room just now. */
size_t pool_waiting_room(const struct pool *pool);
bool pool_hold(struct pool *pool, size_t size);
void pool_unhold(struct pool *pool, size_t size);

/* From any thread. */
struct pool_usage pool_usage(struct pool *pool);

#endif
