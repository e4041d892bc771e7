#include "daemon/pool/worker.h"

#include "daemon/pool/state.h"

struct pool *worker_pool(const struct worker *worker)
{
    return worker->pool;
}

struct arena *worker_arena(struct worker *worker)
{
    return worker->alone ? &worker->pool->whole : &worker->arena;
}

bool worker_is_surplus(const struct worker *worker)
{
    return worker->pool->busy > worker->pool->worker_count;
}

static void help_or_wait(struct worker *worker)
{
    if (!pool_help(worker, false))
        pool_wait(worker->pool, &worker->pool->change, worker->leader != NULL);
}

/* Say that job A runs for an hour, and B asks to be alone. Others may come and go until A ends,
 * since B could not start anyway. After that none is let in, so that B's turn does come. */
static bool admits_company(const struct pool *pool)
{
    return !pool->alone && (pool->aside == 0 || pool->admitted > pool->overtakers);
}

/* The worker stands aside, so that a spare thread can take the tasks that come meanwhile. */
static void await_empty_pool(struct worker *worker)
{
    struct pool *const pool = worker->pool;
    arena_release(&worker->arena);
    pool->busy--;
    pool->aside++;
    pool_start_threads(pool, 1);
    pool_announce(pool, &pool->work);
    while (pool->admitted > 0)
        pool_wait(pool, &pool->change, false);
    pool->aside--;
    pool->busy++;
}

void worker_enter(struct worker *worker, bool alone)
{
    struct pool *const pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    if (alone && pool->admitted > 0)
        await_empty_pool(worker);
    while (!alone && !admits_company(pool))
        help_or_wait(worker);
    pool->admitted++;
    worker->overtook = !alone && pool->aside > 0;
    pool->overtakers += worker->overtook;
    pool->alone = worker->alone = alone;
    worker->leader = worker;
    if (alone) {
        for (size_t i = 0; i < pool->started; i++)
            arena_release(&pool->workers[i].arena);
        pool->budget.available += pool->waiting_room_size;
    }
    pthread_mutex_unlock(&pool->mutex);
}

void worker_leave(struct worker *worker)
{
    struct pool *const pool = worker->pool;
    if (worker->alone)
        arena_release(&pool->whole);
    else
        arena_reset(&worker->arena);
    pthread_mutex_lock(&pool->mutex);
    if (worker->alone)
        pool->budget.available -= pool->waiting_room_size;
    worker->leader = NULL;
    pool->alone = worker->alone = false;
    pool->overtakers -= worker->overtook;
    if (--pool->admitted == 0)
        pool_announce(pool, &pool->change);
    pthread_mutex_unlock(&pool->mutex);
}

static void post_offer(struct worker *worker, struct offer *offer, size_t wanted_helpers)
{
    struct pool *const pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    offer->leader = worker->leader;
    offer->next = pool->offers;
    pool->offers = offer;
    offer->wanted = wanted_helpers;
    offer->called = 0;
    pool_call_helpers(pool, offer);
    pool_announce(pool, &pool->change); /* which all that spin see too */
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
    pool_announce(pool, &pool->change);
    pthread_mutex_unlock(&pool->mutex);
}
