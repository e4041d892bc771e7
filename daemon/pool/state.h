/* The inside of the pool.
 *
 * One mutex guards all that is not atomic or constant. Tasks and steps run without it. A worker's
 * arena is its own while it is admitted or helps an admitted job, and the mutex's otherwise. */
#ifndef DAEMON_POOL_STATE_H
#define DAEMON_POOL_STATE_H

#include <pthread.h>
#include <stdalign.h>

#include "daemon/pool/worker.h"

enum {
    CACHE_LINE = 64,
};

struct worker {
    alignas(CACHE_LINE) struct arena arena;
    struct pool *pool;
    bool alone;                  /* its job is, and uses the pool's whole arena */
    const struct worker *leader; /* the worker whose job this one works on, or NULL */
    bool overtook;               /* its job was admitted while another waited to be alone */
    pthread_t thread;
};

struct pool {
    pthread_mutex_t mutex;
    pthread_cond_t work;   /* for idle workers: a task, an offer, or the end */
    pthread_cond_t change; /* for workers that wait within a task */

    struct pool_task *_Atomic first_task;
    struct pool_task *last_task;
    size_t queued;
    struct offer *offers;

    size_t started;     /* threads start when there is work for them */
    atomic_size_t busy; /* of those; briefly over worker_count once one that stood aside goes on */
    size_t aside;       /* of those: they wait to run alone, and spare threads do their work */
    bool closing;

    size_t admitted;
    size_t overtakers; /* of those */
    bool alone;        /* the one admitted job is */

    size_t memory;
    size_t share; /* the capacity of each worker's arena */
    size_t waiting_room_size;
    struct arena whole; /* for the job that is alone */
    struct arena_budget budget;
    struct arena_budget waiting_room;
    size_t worker_count;

    alignas(CACHE_LINE) atomic_size_t news; /* counts what workers wait for, for those that spin */
    struct worker workers[];                /* worker_count + POOL_SPARE_THREADS */
};

/* All of these are called with the mutex held. */

/* Starts threads until `wanted` are idle, as far as there are any left and the system allows. */
void pool_start_threads(struct pool *pool, size_t wanted);

/* Wakes all that wait on `condition`. */
void pool_announce(struct pool *pool, pthread_cond_t *condition);

/* Like pthread_cond_wait(). If news is expected `soon`, it watches for that before it sleeps. */
void pool_wait(struct pool *pool, pthread_cond_t *condition, bool soon);

/* Wakes or starts a few more idle workers for the offer, unless it has called all that it wants. */
void pool_call_helpers(struct pool *pool, struct offer *offer);

/* Works on an offer, if there is one that suits. Only an `idle` worker takes more than one step. */
bool pool_help(struct worker *worker, bool idle);

#endif
