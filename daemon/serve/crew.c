/* Workers touch only their own attempt, `round`, and what `lock` guards. The rest is the loop's. */
#include "daemon/serve/crew.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <unistd.h>
#include <uv.h>

#include "daemon/serve/crash.h"

enum {
    ATTEMPTS = 384,
    OTHER_DESCRIPTORS = 40,
    BATCH = 64,
    BATCH_PATIENCE_MS = 10,
    GROUP_SIZE = 64,
    GROUPS = 3, /* libuv has four threads, and the metrics need one */
};

/* What the crew keeps beside the attempt of the same index. */
struct errand {
    struct pool_task task; /* first: see run_errand() */
    struct crew *crew;
    struct attempt *attempt;
    unsigned round;
    bool in_flight;
    STAILQ_ENTRY(errand) link;
};

STAILQ_HEAD(errand_list, errand);

struct group {
    uv_work_t request; /* first: see commit_group() */
    struct crew *crew;
    size_t count; /* 0 when it is free */
    struct attempt *attempts[GROUP_SIZE];
};

struct crew {
    uv_async_t wake;
    struct pool *pool;
    enum isa isa;
    size_t workers;
    atomic_uint round; /* an errand of an earlier one has been recalled */

    size_t capacity;
    size_t in_flight;
    struct attempt *attempts;
    struct errand *errands;
    struct suspect *suspects;
    struct errand_list spare;
    struct errand_list to_commit;
    struct errand_list ended;
    struct group groups[GROUPS];

    atomic_size_t with_workers;
    pthread_mutex_t lock;
    struct errand_list returned;
    size_t returned_count;
};

static void free_crew(struct crew *crew)
{
    free(crew->attempts);
    free(crew->errands);
    free(crew->suspects);
    free(crew);
}

/* An attempt holds its verdict open until it is synced, and a running one two files more. */
static size_t capacity_for(size_t workers)
{
    size_t limit = (size_t)sysconf(_SC_OPEN_MAX);
    size_t taken = OTHER_DESCRIPTORS + 2 * workers;
    size_t affordable = limit > taken + workers ? limit - taken : workers;
    return MIN(affordable, MAX(ATTEMPTS, 2 * workers));
}

struct crew *crew_open(uv_loop_t *loop, const struct settings *settings, enum isa isa)
{
    struct crew *crew = calloc(1, sizeof *crew);
    if (!crew)
        return NULL;
    crew->isa = isa;
    crew->workers = settings->workers;
    crew->capacity = capacity_for(crew->workers);
    crew->attempts = calloc(crew->capacity, sizeof *crew->attempts);
    crew->errands = calloc(crew->capacity, sizeof *crew->errands);
    crew->suspects = calloc(crew->capacity, sizeof *crew->suspects);
    if (crew->attempts && crew->errands && crew->suspects)
        crew->pool = pool_open(crew->workers, settings->memory);

    int error = crew->pool ? -uv_async_init(loop, &crew->wake, NULL) : errno;
    if (error) {
        if (crew->pool)
            pool_close(crew->pool);
        free_crew(crew);
        errno = error;
        return NULL;
    }

    crew->wake.data = crew;
    pthread_mutex_init(&crew->lock, NULL);
    STAILQ_INIT(&crew->spare);
    STAILQ_INIT(&crew->to_commit);
    STAILQ_INIT(&crew->ended);
    STAILQ_INIT(&crew->returned);
    for (size_t index = 0; index < crew->capacity; index++) {
        crew->errands[index] = (struct errand){.crew = crew, .attempt = &crew->attempts[index]};
        STAILQ_INSERT_TAIL(&crew->spare, &crew->errands[index], link);
    }
    crash_watch(crew->suspects, crew->capacity);
    return crew;
}

static void on_closed(uv_handle_t *wake)
{
    free_crew(wake->data);
}

void crew_close(struct crew *crew)
{
    pool_close(crew->pool);
    crash_unwatch();
    pthread_mutex_destroy(&crew->lock);
    uv_close((uv_handle_t *)&crew->wake, on_closed);
}

size_t crew_in_flight(const struct crew *crew)
{
    return crew->in_flight;
}

bool crew_has_room(const struct crew *crew)
{
    return crew->in_flight < crew->capacity;
}

struct pool_usage crew_usage(const struct crew *crew)
{
    return pool_usage(crew->pool);
}

static void return_errand(struct errand *errand)
{
    struct crew *crew = errand->crew;
    pthread_mutex_lock(&crew->lock);
    STAILQ_INSERT_TAIL(&crew->returned, errand, link);
    bool batch_full = ++crew->returned_count == BATCH;
    bool running_dry = atomic_fetch_sub(&crew->with_workers, 1) <= crew->workers;
    pthread_mutex_unlock(&crew->lock);

    if (batch_full || running_dry)
        uv_async_send(&crew->wake);
}

static void run_errand(struct pool_task *task, struct worker *worker)
{
    struct errand *errand = (struct errand *)task;
    struct attempt *attempt = errand->attempt;
    crash_prepare_thread();
    if (errand->round == atomic_load(&errand->crew->round))
        attempt_answer(attempt, worker);
    if (attempt->outcome == ATTEMPT_TO_COMMIT && !attempt->draft.durable)
        attempts_commit(&attempt, 1);
    return_errand(errand);
}

void crew_start(struct crew *crew, struct drop *drop, enum hint hint, struct spool *spool,
                const struct settings *settings)
{
    struct errand *errand = STAILQ_FIRST(&crew->spare);
    STAILQ_REMOVE_HEAD(&crew->spare, link);
    *errand->attempt = (struct attempt){
        .drop = drop,
        .hint = hint,
        .spool = spool,
        .settings = settings_retain(settings),
        .outcome = ATTEMPT_PUT_OFF,
        .suspect = &crew->suspects[errand - crew->errands],
        .job.isa = crew->isa,
    };
    spool->attempts++;

    errand->task.run = run_errand;
    errand->round = atomic_load(&crew->round);
    errand->in_flight = true;
    crew->in_flight++;
    atomic_fetch_add(&crew->with_workers, 1);
    pool_submit(crew->pool, &errand->task);
}

void crew_recall(struct crew *crew)
{
    atomic_fetch_add(&crew->round, 1);
}

void crew_cancel(struct crew *crew)
{
    crew_recall(crew);
    for (size_t index = 0; index < crew->capacity; index++)
        if (crew->errands[index].in_flight)
            job_cancel(&crew->attempts[index].job);
}

static void commit_group(uv_work_t *request)
{
    const struct group *group = (const struct group *)request;
    attempts_commit(group->attempts, group->count);
}

static void on_committed(uv_work_t *request, int status)
{
    (void)status; /* nothing cancels a group */
    struct group *group = (struct group *)request;
    struct crew *crew = group->crew;
    for (size_t index = 0; index < group->count; index++) {
        struct errand *errand = &crew->errands[group->attempts[index] - crew->attempts];
        STAILQ_INSERT_TAIL(&crew->ended, errand, link);
    }
    group->count = 0;
}

/* A group is whatever has been written by now. It is large when the disk is the bottleneck. */
static void start_group(struct crew *crew, struct group *group)
{
    group->crew = crew;
    while (group->count < GROUP_SIZE && !STAILQ_EMPTY(&crew->to_commit)) {
        group->attempts[group->count++] = STAILQ_FIRST(&crew->to_commit)->attempt;
        STAILQ_REMOVE_HEAD(&crew->to_commit, link);
    }
    uv_queue_work(crew->wake.loop, &group->request, commit_group, on_committed);
}

static void sort_returned(struct crew *crew)
{
    struct errand_list returned = STAILQ_HEAD_INITIALIZER(returned);
    pthread_mutex_lock(&crew->lock);
    STAILQ_CONCAT(&returned, &crew->returned);
    crew->returned_count = 0;
    pthread_mutex_unlock(&crew->lock);

    for (struct errand *errand; (errand = STAILQ_FIRST(&returned));) {
        STAILQ_REMOVE_HEAD(&returned, link);
        struct errand_list *next =
            errand->attempt->outcome == ATTEMPT_TO_COMMIT ? &crew->to_commit : &crew->ended;
        STAILQ_INSERT_TAIL(next, errand, link);
    }
}

void crew_collect(struct crew *crew, crew_visitor *visit, void *context)
{
    sort_returned(crew);
    for (size_t index = 0; index < GROUPS; index++)
        if (crew->groups[index].count == 0 && !STAILQ_EMPTY(&crew->to_commit))
            start_group(crew, &crew->groups[index]);

    for (struct errand *errand; (errand = STAILQ_FIRST(&crew->ended));) {
        STAILQ_REMOVE_HEAD(&crew->ended, link);
        errand->attempt->spool->attempts--;
        visit(context, errand->attempt);
        settings_release(errand->attempt->settings);
        errand->in_flight = false;
        crew->in_flight--;
        STAILQ_INSERT_HEAD(&crew->spare, errand, link);
    }
}

/* With more errands than workers, one that returns may wake nobody, and the next may take long. */
uint64_t crew_patience_ms(const struct crew *crew)
{
    return crew->in_flight > crew->workers ? BATCH_PATIENCE_MS : UINT64_MAX;
}

void crew_visit(const struct crew *crew, crew_visitor *visit, void *context)
{
    for (size_t index = 0; index < crew->capacity; index++)
        if (crew->errands[index].in_flight)
            visit(context, &crew->attempts[index]);
}
