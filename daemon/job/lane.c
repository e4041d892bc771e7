/* The host that the core sees, and the job's clocks. */
#include "daemon/clock.h"
#include "daemon/job/run.h"

uint64_t run_pause(struct run *run)
{
    run->deadline_ns = UINT64_MAX;
    return monotonic_ns() - atomic_exchange(&run->job->progress.started_ns, 0);
}

void run_resume(struct run *run, uint64_t worked_ns)
{
    const uint64_t started = monotonic_ns() - worked_ns;
    run->job->progress.started_ns = started;
    run->deadline_ns = started + run->job->settings->time_limit_ms * NS_PER_MS;
}

/* This is polled several times for each small board. The coarse clock is much cheaper to read, and
 * it is only ever behind, by a few milliseconds. */
static bool cancelled(void *context)
{
    struct run *const run = ((struct lane *)context)->run;
    if (run->stopped)
        return true;
    if (!run->job->cancelled && clock_ns(CLOCK_MONOTONIC_COARSE) < run->deadline_ns)
        return false;
    run->stopped = true;
    return true;
}

static void parallel_for(void *context, size_t count, host_task *task, void *argument)
{
    worker_parallel_for(((struct lane *)context)->worker, count, task, argument);
}

static void progress(void *context, enum stage stage, uint64_t left)
{
    struct lane *const lane = context;
    if (stage == STAGE_CHECK)
        lane_enter_phase(lane, PHASE_CHECK);
    else if (lane->shows_progress)
        lane->run->job->progress.uncovered = left;
}

void lane_open(struct lane *lane, struct run *run, struct worker *worker)
{
    *lane = (struct lane){.run = run,
                          .worker = worker,
                          .host = {lane, cancelled, parallel_for, progress},
                          .phase = PHASE_COUNT};
}

void lane_enter_phase(struct lane *lane, enum job_phase phase)
{
    struct job *const job = lane->run->job;
    if (job->timed) {
        const uint64_t now = monotonic_ns();
        if (lane->phase != PHASE_COUNT)
            lane->phase_ns[lane->phase] += now - lane->phase_started_ns;
        lane->phase_started_ns = now;
    }
    lane->phase = phase;
    if (lane->shows_progress && phase != PHASE_COUNT) {
        job->progress.phase = phase;
        job->progress.uncovered = 0;
    }
}

void lane_rest(struct lane *lane)
{
    struct job *const job = lane->run->job;
    lane_enter_phase(lane, PHASE_COUNT);
    for (enum job_phase phase = 0; job->timed && phase < PHASE_COUNT; phase++) {
        job->result.phase_ns[phase] += lane->phase_ns[phase];
        lane->phase_ns[phase] = 0;
    }
}
