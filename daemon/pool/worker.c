#include "daemon/pool/worker.h"

#include "daemon/pool/state.h"

struct arena *worker_arena(struct worker *worker)
{
    return &worker->arena;
}

static void help_or_wait(struct worker *worker)
{
    if (!pool_help(worker, false))
        pthread_cond_wait(&worker->pool->change, &worker->pool->mutex);
}

/* Say that job A runs for an hour, and B asks to be alone. Others may come and go until A ends,
 * since B could not start anyway. After that none is let in, so that B's turn does come. */
static bool admits_company(const struct pool *pool)
{
    return !pool->alone && (pool->asking_alone == 0 || pool->admitted > pool->overtakers);
}

void worker_enter(struct worker *worker, bool alone)
{
    struct pool *const pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    pool->asking_alone += alone;
    while (alone ? pool->admitted > 0 : !admits_company(pool))
        help_or_wait(worker);
    pool->asking_alone -= alone;
    pool->admitted++;
    worker->overtook = !alone && pool->asking_alone > 0;
    pool->overtakers += worker->overtook;
    pool->alone = alone;
    worker->leader = worker;
    for (size_t i = 0; alone && i < pool->worker_count; i++)
        arena_release(&pool->workers[i].arena);
    pthread_mutex_unlock(&pool->mutex);
}

void worker_leave(struct worker *worker)
{
    struct pool *const pool = worker->pool;
    arena_reset(&worker->arena);
    pthread_mutex_lock(&pool->mutex);
    worker->leader = NULL;
    pool->alone = false;
    pool->overtakers -= worker->overtook;
    if (--pool->admitted == 0)
        pthread_cond_broadcast(&pool->change);
    pthread_mutex_unlock(&pool->mutex);
}

static void post_offer(struct worker *worker, struct offer *offer, size_t wanted_helpers)
{
    struct pool *const pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    offer->leader = worker->leader;
    offer->next = pool->offers;
    pool->offers = offer;
    pool_start_threads(pool, wanted_helpers);
    pthread_cond_broadcast(&pool->work);
    pthread_cond_broadcast(&pool->change);
    pthread_mutex_unlock(&pool->mutex);
}

void worker_offer(struct worker *worker, struct offer *offer)
{
    offer->needs_arena = true;
    post_offer(worker, offer, SIZE_MAX);
}

void worker_withdraw(struct worker *worker, struct offer *offer)
{
    struct pool *const pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    struct offer **link = &pool->offers;
    while (*link != offer)
        link = &(*link)->next;
    *link = offer->next;
    while (offer->helpers > 0)
        help_or_wait(worker);
    pthread_mutex_unlock(&pool->mutex);
}

struct loop {
    host_task *task;
    void *argument;
    size_t count;
    atomic_size_t next;
};

static bool loop_step(void *argument, struct worker *worker)
{
    (void)worker;
    struct loop *const loop = argument;
    const size_t index = atomic_fetch_add(&loop->next, 1);
    if (index < loop->count)
        loop->task(loop->argument, index);
    return index + 1 < loop->count;
}

void worker_parallel_for(struct worker *worker, size_t count, host_task *task, void *argument)
{
    struct loop loop = {.task = task, .argument = argument, .count = count};
    struct offer offer = {.step = loop_step, .argument = &loop};
    post_offer(worker, &offer, count > 0 ? count - 1 : 0);
    while (loop_step(&loop, worker))
        continue;
    worker_withdraw(worker, &offer);
}

void worker_await_turn(struct worker *worker, const struct turn *turn, uint64_t number)
{
    if (turn->number == number)
        return;
    struct pool *const pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    while (turn->number != number)
        help_or_wait(worker);
    pthread_mutex_unlock(&pool->mutex);
}

void worker_end_turn(struct worker *worker, struct turn *turn)
{
    struct pool *const pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    turn->number++;
    pthread_cond_broadcast(&pool->change);
    pthread_mutex_unlock(&pool->mutex);
}
