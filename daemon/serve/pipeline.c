/* Workers and committers touch only their own attempts, `recalls`, and what `lock` guards. */
#include "daemon/serve/pipeline.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <unistd.h>
#include <uv.h>

#include "daemon/clock.h"

enum {
    SLOTS = 384,
    OTHER_DESCRIPTORS = 40,
    BATCH = 64, /* attempts for one wake-up, and for one sync of the outbox */
    BATCH_PATIENCE_MS = 10,
    COMMITTERS = 3,
};

struct attempt_slot {
    struct attempt attempt; /* first: see pipeline_has_recalled(). Free if it has no name */
    struct pool_task task;
    struct pipeline *pipeline;
    unsigned recalls; /* before it started */
    STAILQ_ENTRY(attempt_slot) link;
};

STAILQ_HEAD(slot_list, attempt_slot);

struct pipeline {
    const struct spool *spool;
    enum isa isa;
    uv_async_t *wake;
    struct pool *pool;
    size_t workers;
    pthread_t committers[COMMITTERS];
    size_t committer_count;
    atomic_uint recalls;
    atomic_size_t with_workers;

    pthread_mutex_t lock;
    pthread_cond_t commit_wanted;
    struct slot_list to_commit;
    struct slot_list ended;
    size_t answered;
    bool closing;

    struct slot_list spare;
    size_t in_flight;
    size_t capacity;
    struct attempt_slot slots[];
};

/* A group is whatever has been written by now. It is large when the disk is the bottleneck. */
static void commit_group(struct pipeline *pipeline)
{
    struct attempt *group[BATCH];
    size_t count = 0;
    for (; count < BATCH && !STAILQ_EMPTY(&pipeline->to_commit); count++) {
        group[count] = &STAILQ_FIRST(&pipeline->to_commit)->attempt;
        STAILQ_REMOVE_HEAD(&pipeline->to_commit, link);
    }
    pthread_mutex_unlock(&pipeline->lock);
    attempts_commit(group, count);
    pthread_mutex_lock(&pipeline->lock);
    for (size_t index = 0; index < count; index++)
        STAILQ_INSERT_TAIL(&pipeline->ended, (struct attempt_slot *)group[index], link);
    uv_async_send(pipeline->wake);
}

static void *run_committer(void *argument)
{
    struct pipeline *pipeline = argument;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->closing) {
        if (STAILQ_EMPTY(&pipeline->to_commit))
            pthread_cond_wait(&pipeline->commit_wanted, &pipeline->lock);
        else
            commit_group(pipeline);
    }
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

static void run_attempt(struct pool_task *task, struct worker *worker)
{
    struct attempt_slot *slot = (void *)((char *)task - offsetof(struct attempt_slot, task));
    struct pipeline *pipeline = slot->pipeline;
    struct attempt *attempt = &slot->attempt;
    if (!pipeline_has_recalled(pipeline, attempt))
        attempt_answer(attempt, worker);
    if (attempt->outcome == ATTEMPT_TO_COMMIT && !attempt->draft.durable)
        attempts_commit(&attempt, 1);

    bool to_commit = attempt->outcome == ATTEMPT_TO_COMMIT;
    pthread_mutex_lock(&pipeline->lock);
    STAILQ_INSERT_TAIL(to_commit ? &pipeline->to_commit : &pipeline->ended, slot, link);
    bool batch_full = ++pipeline->answered % BATCH == 0;
    bool running_dry = atomic_fetch_sub(&pipeline->with_workers, 1) <= pipeline->workers;
    pthread_mutex_unlock(&pipeline->lock);

    if ((batch_full || running_dry) && to_commit)
        pthread_cond_signal(&pipeline->commit_wanted);
    else if (batch_full || running_dry)
        uv_async_send(pipeline->wake);
}

/* An attempt holds its verdict open until it is synced, and a running one two files more. */
static size_t capacity_for(size_t workers)
{
    size_t limit = (size_t)sysconf(_SC_OPEN_MAX);
    size_t taken = OTHER_DESCRIPTORS + 2 * workers;
    size_t affordable = limit > taken + workers ? limit - taken : workers;
    return MIN(affordable, MAX(SLOTS, 2 * workers));
}

struct pipeline *pipeline_open(const struct spool *spool, const struct settings *settings,
                               enum isa isa, uv_async_t *wake)
{
    size_t capacity = capacity_for(settings->workers);
    struct pipeline *pipeline = calloc(1, sizeof *pipeline + capacity * sizeof *pipeline->slots);
    if (!pipeline)
        return NULL;
    *pipeline = (struct pipeline){
        .spool = spool,
        .isa = isa,
        .wake = wake,
        .workers = settings->workers,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .commit_wanted = PTHREAD_COND_INITIALIZER,
        .to_commit = STAILQ_HEAD_INITIALIZER(pipeline->to_commit),
        .ended = STAILQ_HEAD_INITIALIZER(pipeline->ended),
        .spare = STAILQ_HEAD_INITIALIZER(pipeline->spare),
        .capacity = capacity,
    };
    for (size_t index = 0; index < capacity; index++)
        STAILQ_INSERT_TAIL(&pipeline->spare, &pipeline->slots[index], link);

    pipeline->pool = pool_open(settings->workers, settings->memory);
    int error = pipeline->pool ? 0 : errno;
    for (size_t index = 0; index < COMMITTERS && !error; index++) {
        error = pthread_create(&pipeline->committers[index], NULL, run_committer, pipeline);
        pipeline->committer_count += !error;
    }
    if (!error)
        return pipeline;
    pipeline_close(pipeline);
    errno = error;
    return NULL;
}

void pipeline_close(struct pipeline *pipeline)
{
    if (pipeline->pool)
        pool_close(pipeline->pool);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->closing = true;
    pthread_cond_broadcast(&pipeline->commit_wanted);
    pthread_mutex_unlock(&pipeline->lock);
    for (size_t index = 0; index < pipeline->committer_count; index++)
        pthread_join(pipeline->committers[index], NULL);
    free(pipeline);
}

size_t pipeline_in_flight(const struct pipeline *pipeline)
{
    return pipeline->in_flight;
}

bool pipeline_has_room(const struct pipeline *pipeline)
{
    return pipeline->in_flight < pipeline->capacity;
}

struct pool_usage pipeline_usage(const struct pipeline *pipeline)
{
    return pool_usage(pipeline->pool);
}

void pipeline_start(struct pipeline *pipeline, const char *name, struct drop *drop,
                    struct hearsay hearsay, const struct settings *settings)
{
    struct attempt_slot *slot = STAILQ_FIRST(&pipeline->spare);
    STAILQ_REMOVE_HEAD(&pipeline->spare, link);
    *slot = (struct attempt_slot){
        .attempt.name = name,
        .attempt.drop = drop,
        .attempt.hearsay = hearsay,
        .attempt.spool = pipeline->spool,
        .attempt.settings = settings_retain(settings),
        .attempt.started_ms = monotonic_ms(),
        .attempt.job.isa = pipeline->isa,
        .task.run = run_attempt,
        .pipeline = pipeline,
        .recalls = atomic_load(&pipeline->recalls),
    };
    pipeline->in_flight++;
    atomic_fetch_add(&pipeline->with_workers, 1);
    pool_submit(pipeline->pool, &slot->task);
}

void pipeline_recall(struct pipeline *pipeline)
{
    atomic_fetch_add(&pipeline->recalls, 1);
}

bool pipeline_has_recalled(const struct pipeline *pipeline, const struct attempt *attempt)
{
    return ((const struct attempt_slot *)attempt)->recalls != atomic_load(&pipeline->recalls);
}

void pipeline_cancel(struct pipeline *pipeline)
{
    pipeline_recall(pipeline);
    for (size_t index = 0; index < pipeline->capacity; index++)
        job_cancel(&pipeline->slots[index].attempt.job);
}

void pipeline_collect(struct pipeline *pipeline, attempt_visitor *visit, void *context)
{
    struct slot_list ended = STAILQ_HEAD_INITIALIZER(ended);
    pthread_mutex_lock(&pipeline->lock);
    STAILQ_CONCAT(&ended, &pipeline->ended);
    if (!STAILQ_EMPTY(&pipeline->to_commit))
        pthread_cond_signal(&pipeline->commit_wanted);
    pthread_mutex_unlock(&pipeline->lock);

    for (struct attempt_slot *slot; (slot = STAILQ_FIRST(&ended));) {
        STAILQ_REMOVE_HEAD(&ended, link);
        visit(context, &slot->attempt);
        settings_release(slot->attempt.settings);
        slot->attempt.name = NULL;
        pipeline->in_flight--;
        STAILQ_INSERT_HEAD(&pipeline->spare, slot, link);
    }
}

/* With more attempts than workers, one that ends may wake nobody, and the next may take long. */
uint64_t pipeline_due_ms(const struct pipeline *pipeline)
{
    return pipeline->in_flight > pipeline->workers ? monotonic_ms() + BATCH_PATIENCE_MS : NEVER;
}

void pipeline_visit(struct pipeline *pipeline, void (*visit)(struct attempt *attempt))
{
    for (size_t index = 0; index < pipeline->capacity; index++)
        if (pipeline->slots[index].attempt.name)
            visit(&pipeline->slots[index].attempt);
}
