/* Assertions stay on the main thread: tasks only count what they see. */
#include <unistd.h>

#include "daemon/pool/state.h"
#include "tests/support/process.h"

enum {
    MEBIBYTE = 1 << 20,
    WORKERS = 4,
    TASKS = 200,
    STEPS = 1000,
};

struct scene {
    struct pool *pool;
    struct task_slot {
        struct pool_task task;
        struct scene *scene;
        size_t runs;
    } task_slots[TASKS];
    atomic_size_t inside;
    atomic_size_t done;
    atomic_size_t faults;
    atomic_bool go_on;
    unsigned visits[STEPS];
    struct turn turn;
    _Atomic uint64_t tickets;
    size_t passed;
};

static struct scene *scene_of(struct pool_task *task)
{
    return ((struct task_slot *)task)->scene;
}

static void submit(struct scene *scene, size_t index,
                   void (*deed)(struct pool_task *, struct worker *))
{
    scene->task_slots[index] = (struct task_slot){{.run = deed}, scene, 0};
    pool_submit(scene->pool, &scene->task_slots[index].task);
}

static int open_scene(void **state)
{
    static struct scene scene;
    scene = (struct scene){.pool = pool_open(WORKERS, 8 * MEBIBYTE)};
    *state = &scene;
    return scene.pool ? 0 : -1;
}

static void run_five_times(struct pool_task *task, struct worker *worker)
{
    (void)worker;
    if (++((struct task_slot *)task)->runs < 5)
        pool_submit(scene_of(task)->pool, task);
}

static void closing_waits_for_all_tasks_and_those_that_they_submit(void **state)
{
    struct scene *const scene = *state;
    for (size_t i = 0; i < TASKS; i++)
        submit(scene, i, run_five_times);
    pool_close(scene->pool);
    for (size_t i = 0; i < TASKS; i++)
        assert_int_equal(scene->task_slots[i].runs, 5);
}

static void hold_memory(struct pool_task *task, struct worker *worker)
{
    struct scene *const scene = scene_of(task);
    worker_enter(worker, false);
    scene->faults += !arena_alloc(worker_arena(worker), 5, MEBIBYTE / 2);
    scene->inside++;
    while (!scene->go_on)
        usleep(50);
    worker_leave(worker);
}

static void usage_counts_busy_workers_and_their_memory(void **state)
{
    struct scene *const scene = *state;
    for (size_t i = 0; i < 3; i++)
        submit(scene, i, hold_memory);
    wait_until(scene->inside == 3);
    const struct pool_usage usage = pool_usage(scene->pool);
    scene->go_on = true;
    assert_int_equal(usage.busy_workers, 3);
    assert_int_equal(usage.memory, 15 * MEBIBYTE / 2);
    wait_until(pool_usage(scene->pool).busy_workers == 0);
    assert_int_equal(pool_usage(scene->pool).memory, 0);
    pool_close(scene->pool);
}

static void take_some_then_all(struct pool_task *task, struct worker *worker)
{
    struct scene *const scene = scene_of(task);
    for (int alone = 0; alone <= 1; alone++) {
        worker_enter(worker, alone);
        const size_t others = scene->inside++;
        scene->faults += !arena_alloc(worker_arena(worker), alone ? 8 : 1, MEBIBYTE);
        usleep(50);
        scene->faults += alone && (others > 0 || scene->inside > 1);
        scene->inside--;
        worker_leave(worker);
    }
    scene->done++;
}

static void a_job_that_is_alone_gets_the_whole_budget(void **state)
{
    struct scene *const scene = *state;
    for (size_t i = 0; i < TASKS; i++)
        submit(scene, i, take_some_then_all);
    wait_until(scene->done == TASKS);
    pool_close(scene->pool);
    assert_int_equal(scene->faults, 0);
}

static void waiting_output_counts_against_the_memory_but_not_for_a_job_that_is_alone(void **state)
{
    struct scene *const scene = *state;
    const size_t room = pool_waiting_room(scene->pool);
    assert_true(pool_hold(scene->pool, room));
    assert_false(pool_hold(scene->pool, 1));
    assert_int_equal(pool_usage(scene->pool).memory, MEBIBYTE);
    submit(scene, 0, take_some_then_all);
    wait_until(scene->done == 1);
    pool_unhold(scene->pool, room);
    assert_int_equal(pool_usage(scene->pool).memory, 0);
    pool_close(scene->pool);
    assert_int_equal(scene->faults, 0);
}

static void enter_alone(struct pool_task *task, struct worker *worker)
{
    struct scene *const scene = scene_of(task);
    worker_enter(worker, true);
    scene->faults += !scene->go_on;
    worker_leave(worker);
}

static void enter_with_others(struct pool_task *task, struct worker *worker)
{
    worker_enter(worker, false);
    worker_leave(worker);
    scene_of(task)->done++;
}

static size_t count_asking_alone(struct pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    const size_t count = pool->aside;
    pthread_mutex_unlock(&pool->mutex);
    return count;
}

static void jobs_overtake_one_that_waits_to_be_alone_behind_a_long_one(void **state)
{
    struct scene *const scene = *state;
    submit(scene, 0, hold_memory);
    wait_until(scene->inside == 1);
    submit(scene, 1, enter_alone);
    wait_until(count_asking_alone(scene->pool) == 1);
    for (size_t i = 2; i < TASKS; i++)
        submit(scene, i, enter_with_others);
    wait_until(scene->done == TASKS - 2);
    scene->go_on = true;
    pool_close(scene->pool);
    assert_int_equal(scene->faults, 0);
}

static void jobs_that_wait_to_be_alone_leave_their_workers_to_others(void **state)
{
    struct scene *const scene = *state;
    submit(scene, 0, hold_memory);
    wait_until(scene->inside == 1);
    for (size_t i = 1; i < TASKS; i++)
        submit(scene, i, i <= POOL_SPARE_THREADS ? enter_alone : enter_with_others);
    wait_until(scene->done == TASKS - 1 - POOL_SPARE_THREADS);
    scene->go_on = true;
    pool_close(scene->pool);
    assert_int_equal(scene->faults, 0);
}

/* It stays until another has come in, or none could: so the pool is never empty by chance. */
static void relay_until_done(struct pool_task *task, struct worker *worker)
{
    struct scene *const scene = scene_of(task);
    while (!scene->done) {
        worker_enter(worker, false);
        const size_t mine = ++scene->inside;
        for (int look = 0; look < STEPS && scene->inside == mine && !scene->done; look++)
            usleep(50);
        worker_leave(worker);
    }
}

static void end_the_relay_alone(struct pool_task *task, struct worker *worker)
{
    worker_enter(worker, true);
    scene_of(task)->done++;
    worker_leave(worker);
}

static void a_stream_of_jobs_does_not_starve_one_that_waits_to_be_alone(void **state)
{
    struct scene *const scene = *state;
    for (size_t i = 1; i < WORKERS; i++)
        submit(scene, i, relay_until_done);
    wait_until(scene->inside >= WORKERS);
    submit(scene, 0, end_the_relay_alone);
    wait_until(scene->done == 1);
    pool_close(scene->pool);
}

static void visit(void *scene, size_t index)
{
    ((struct scene *)scene)->visits[index]++;
}

/* No index ends until every worker has one. */
static void meet_and_visit(void *argument, size_t index)
{
    struct scene *const scene = argument;
    for (scene->inside++; scene->inside < WORKERS;)
        usleep(50);
    visit(scene, index);
}

static void loop_with_all(struct pool_task *task, struct worker *worker)
{
    worker_enter(worker, false);
    worker_parallel_for(worker, STEPS, meet_and_visit, scene_of(task));
    worker_leave(worker);
    scene_of(task)->done++;
}

static void assert_each_visited_once(struct scene *scene)
{
    wait_until(scene->done == 1);
    scene->go_on = true;
    pool_close(scene->pool);
    for (size_t i = 0; i < STEPS; i++)
        assert_int_equal(scene->visits[i], 1);
}

static void idle_workers_share_a_loop(void **state)
{
    submit(*state, 0, loop_with_all);
    assert_each_visited_once(*state);
}

/* There are more helpers than the first worker wakes by itself. */
static void workers_that_have_gone_to_sleep_share_the_next_loop(void **state)
{
    struct scene *const scene = *state;
    _Static_assert(WORKERS > 1 + POOL_CALLS_PER_WORKER, "a helper must wake another");
    for (size_t round = 1; round <= 20; round++) {
        scene->inside = 0;
        submit(scene, 0, loop_with_all);
        wait_until(scene->done == round && pool_usage(scene->pool).busy_workers == 0);
    }
    pool_close(scene->pool);
    assert_int_equal(scene->visits[STEPS - 1], 20);
}

static void loop_with_any(struct pool_task *task, struct worker *worker)
{
    worker_enter(worker, false);
    worker_parallel_for(worker, STEPS, visit, scene_of(task));
    worker_leave(worker);
    scene_of(task)->done++;
}

static void a_loop_never_waits_for_a_busy_worker(void **state)
{
    struct scene *const scene = *state;
    for (size_t i = 1; i < WORKERS; i++)
        submit(scene, i, hold_memory);
    submit(scene, 0, loop_with_any);
    assert_each_visited_once(scene);
}

static bool step_through_turn(void *argument, struct worker *worker)
{
    struct scene *const scene = argument;
    const uint64_t ticket = scene->tickets++;
    worker_await_turn(worker, &scene->turn, ticket);
    scene->faults += scene->passed++ != ticket;
    worker_end_turn(worker, &scene->turn);
    return !scene->go_on;
}

static void offer_steps(struct pool_task *task, struct worker *worker)
{
    struct offer offer = {.step = step_through_turn, .argument = scene_of(task)};
    worker_enter(worker, false);
    worker_offer(worker, &offer);
    while (offer.step(offer.argument, worker))
        continue;
    worker_withdraw(worker, &offer);
    worker_leave(worker);
}

static void end_the_offer(struct pool_task *task, struct worker *worker)
{
    (void)worker;
    scene_of(task)->go_on = true;
}

static void helpers_keep_their_turns_and_leave_for_a_new_task(void **state)
{
    struct scene *const scene = *state;
    submit(scene, 0, offer_steps);
    wait_until(pool_usage(scene->pool).busy_workers == WORKERS && scene->tickets > STEPS);
    submit(scene, 1, end_the_offer);
    wait_until(scene->go_on);
    pool_close(scene->pool);
    assert_int_equal(scene->faults, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(closing_waits_for_all_tasks_and_those_that_they_submit, open_scene),
        cmocka_unit_test_setup(usage_counts_busy_workers_and_their_memory, open_scene),
        cmocka_unit_test_setup(a_job_that_is_alone_gets_the_whole_budget, open_scene),
        cmocka_unit_test_setup(jobs_overtake_one_that_waits_to_be_alone_behind_a_long_one,
                               open_scene),
        cmocka_unit_test_setup(a_stream_of_jobs_does_not_starve_one_that_waits_to_be_alone,
                               open_scene),
        cmocka_unit_test_setup(jobs_that_wait_to_be_alone_leave_their_workers_to_others,
                               open_scene),
        cmocka_unit_test_setup(
            waiting_output_counts_against_the_memory_but_not_for_a_job_that_is_alone, open_scene),
        cmocka_unit_test_setup(idle_workers_share_a_loop, open_scene),
        cmocka_unit_test_setup(workers_that_have_gone_to_sleep_share_the_next_loop, open_scene),
        cmocka_unit_test_setup(a_loop_never_waits_for_a_busy_worker, open_scene),
        cmocka_unit_test_setup(helpers_keep_their_turns_and_leave_for_a_new_task, open_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
