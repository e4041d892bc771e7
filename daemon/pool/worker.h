/* What a job may ask of the worker that runs it: memory, and the help of idle workers.
 *
 * Memory cannot deadlock, because nobody waits for it while holding any. A job is admitted with an
 * empty arena and then allocates without waiting. If that fails it leaves, and enters again alone.
 */
#ifndef DAEMON_POOL_WORKER_H
#define DAEMON_POOL_WORKER_H

#include "core/base/arena.h"
#include "core/base/host.h"
#include "daemon/pool/pool.h"

/* Waits for admission; `alone` waits until all the memory is free, while a spare thread stands in.
 * Others overtake it only until the jobs that were running when it asked have ended. The arena may
 * be used until worker_leave(), which resets it. */
void worker_enter(struct worker *worker, bool alone);
void worker_leave(struct worker *worker);

struct pool *worker_pool(const struct worker *worker);

/* Unless the job is alone, its capacity may be less than the pool's memory. */
struct arena *worker_arena(struct worker *worker);

/* Whether more threads are at work than there are workers, as after a job has run alone. A task
 * that would go on for long should then submit itself again, and return. */
bool worker_is_surplus(const struct worker *worker);

/* As core/base/host.h describes. Tasks get no arena. */
void worker_parallel_for(struct worker *worker, size_t count, host_task *task, void *argument);

/* Work that idle workers may take steps of, in their own arenas. They stop when a task arrives. */
struct offer {
    bool (*step)(void *argument, struct worker *worker); /* false once nothing is left */
    void *argument;

    /* The pool's. */
    const struct worker *leader;
    bool needs_arena;
    bool exhausted;
    size_t wanted;  /* helpers: the most that are of use, */
    size_t called;  /* those that were woken for it, */
    size_t helpers; /* and those at work on it */
    struct offer *next;
};

void worker_offer(struct worker *worker, struct offer *offer);

/* Returns once all helpers have ended their steps and reset their arenas. */
void worker_withdraw(struct worker *worker, struct offer *offer);

/* Whose turn it is, among workers that have drawn numbers from 0. */
struct turn {
    _Atomic uint64_t number;
};

/* Meanwhile the worker helps with its own job's loops or, if it is in no job, with any work. */
void worker_await_turn(struct worker *worker, const struct turn *turn, uint64_t number);
void worker_end_turn(struct worker *worker, struct turn *turn);

#endif
