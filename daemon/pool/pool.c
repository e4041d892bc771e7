#include "daemon/pool/pool.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "daemon/pool/state.h"

/* Nothing recurses, and `ulimit -s` should not decide whether a job fits. */
enum {
    STACK_SIZE = 1 << 20
};

static bool run_task(struct worker *worker)
{
    struct pool *const pool = worker->pool;
    struct pool_task *const task = pool->first_task;
    if (!task)
        return false;
    pool->first_task = task->next;
    pool->queued--;
    pthread_mutex_unlock(&pool->mutex);
    task->run(task, worker);
    pthread_mutex_lock(&pool->mutex);
    return true;
}

/* A worker in the middle of a job has no arena to give, and helps only that job's loops: were it to
 * take up a slow step of another job, its own would stand still meanwhile. */
static struct offer *find_offer(const struct worker *worker)
{
    struct offer *offer = worker->pool->offers;
    while (offer && (offer->exhausted ||
                     (worker->leader && (offer->needs_arena || worker->leader != offer->leader))))
        offer = offer->next;
    return offer;
}

bool pool_help(struct worker *worker, bool idle)
{
    struct pool *const pool = worker->pool;
    struct offer *const offer = find_offer(worker);
    if (!offer)
        return false;
    const struct worker *const own_leader = worker->leader;
    const bool alone = pool->alone;
    worker->leader = offer->leader;
    offer->helpers++;
    pthread_mutex_unlock(&pool->mutex);

    bool more = offer->step(offer->argument, worker);
    while (more && idle && !pool->first_task)
        more = offer->step(offer->argument, worker);
    if (offer->needs_arena && alone) /* that job would miss any pages that a helper kept */
        arena_release(&worker->arena);
    else if (offer->needs_arena)
        arena_reset(&worker->arena);

    pthread_mutex_lock(&pool->mutex);
    worker->leader = own_leader;
    offer->exhausted |= !more;
    if (--offer->helpers == 0)
        pthread_cond_broadcast(&pool->change);
    return true;
}

static void *work(void *argument)
{
    struct worker *const worker = argument;
    struct pool *const pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    for (;;) {
        pool->busy++;
        while (run_task(worker) || pool_help(worker, true))
            continue;
        pool->busy--;
        if (pool->closing && pool->busy == 0)
            break;
        pthread_cond_wait(&pool->work, &pool->mutex);
    }
    pthread_cond_broadcast(&pool->work);
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

static int start_thread(struct pool *pool)
{
    static const int own_signals[] = {SIGSEGV, SIGBUS,  SIGILL, SIGFPE,
                                      SIGABRT, SIGTRAP, SIGSYS, SIGPIPE};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof own_signals / sizeof *own_signals; i++)
        sigdelset(&blocked, own_signals[i]);

    struct worker *const worker = &pool->workers[pool->started];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const int error = pthread_create(&worker->thread, &attributes, work, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    pool->started += error == 0;
    return error;
}

void pool_start_threads(struct pool *pool, size_t wanted)
{
    while (pool->started < pool->worker_count && pool->started - pool->busy < wanted)
        if (start_thread(pool) != 0)
            return;
}

struct pool *pool_open(size_t workers, size_t memory)
{
    struct pool *const pool =
        aligned_alloc(CACHE_LINE, sizeof *pool + workers * sizeof *pool->workers);
    if (!pool)
        return NULL;
    *pool = (struct pool){.mutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                          .work = PTHREAD_COND_INITIALIZER,
                          .change = PTHREAD_COND_INITIALIZER,
                          .memory = memory,
                          .budget = {memory}};
    int error = 0;
    while (error == 0 && pool->worker_count < workers) {
        struct worker *const worker = &pool->workers[pool->worker_count];
        *worker = (struct worker){.pool = pool};
        if (arena_open(&worker->arena, memory, &pool->budget))
            pool->worker_count++;
        else
            error = errno;
    }
    /* With one thread all work gets done, so no later failure to start one is an error. */
    pthread_mutex_lock(&pool->mutex);
    if (error == 0)
        error = start_thread(pool);
    pthread_mutex_unlock(&pool->mutex);
    if (error == 0)
        return pool;
    pool_close(pool);
    errno = error;
    return NULL;
}

void pool_close(struct pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->closing = true;
    pthread_cond_broadcast(&pool->work);
    for (size_t i = 0; i < pool->started; i++) {
        pthread_mutex_unlock(&pool->mutex);
        pthread_join(pool->workers[i].thread, NULL);
        pthread_mutex_lock(&pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
    for (size_t i = 0; i < pool->worker_count; i++)
        arena_close(&pool->workers[i].arena);
    free(pool);
}

void pool_submit(struct pool *pool, struct pool_task *task)
{
    task->next = NULL;
    pthread_mutex_lock(&pool->mutex);
    if (pool->first_task)
        pool->last_task->next = task;
    else
        pool->first_task = task;
    pool->last_task = task;
    pool_start_threads(pool, ++pool->queued);
    pthread_cond_signal(&pool->work);
    pthread_mutex_unlock(&pool->mutex);
}

struct pool_usage pool_usage(struct pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    const struct pool_usage usage = {pool->busy, pool->memory - pool->budget.available};
    pthread_mutex_unlock(&pool->mutex);
    return usage;
}
