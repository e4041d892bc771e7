#include "daemon/job/job.h"

#include <inttypes.h>

#include "config/values.h"
#include "daemon/clock.h"
#include "daemon/job/run.h"

static enum status drain_error(void *context, struct bytes bytes)
{
    struct job *const job = context;
    job->result.error = job->output.write_verdict(job->output.context, bytes);
    return job->result.error == 0 ? STATUS_OK : STATUS_WRITE_FAILED;
}

/* Replaces the verdict with the result's fault. No limit applies to that. */
static enum job_outcome give_error(struct job *job, uint64_t board)
{
    if (!job->output.restart)
        return JOB_REFUSED;
    job->result.error = job->output.restart(job->output.context);
    if (job->result.error != 0)
        return JOB_OUTPUT_FAILED;
    uint8_t buffer[2 * SINK_MIN_CAPACITY];
    struct sink sink = sink_to_drain(buffer, sizeof buffer, SINK_NO_LIMIT, drain_error, job);
    struct verdict_writer writer;
    verdict_writer_open(&writer, &sink, &job->options, job->name, job->name_in_text);
    (void)write_error(&writer, board, &job->result.fault);
    return sink_flush(&sink) == STATUS_OK ? JOB_REFUSED : JOB_OUTPUT_FAILED;
}

static enum job_outcome refuse_at_limit(struct job *job, const char *excess, const char *key,
                                        const char *value)
{
    fault_set(&job->result.fault, STATUS_BAD_INPUT, 0, "%s than %s = %s allows", excess, key,
              value);
    return give_error(job, 0);
}

static enum job_outcome conclude(const struct run *run, enum status status)
{
    struct job *const job = run->job;
    const struct settings *const settings = job->settings;
    char value[VALUE_TEXT_SIZE];
    switch (status) {
    case STATUS_OK:
        return JOB_ANSWERED;
    case STATUS_BAD_PROOF: {
        const struct fault flaw = job->result.fault;
        fault_set(&job->result.fault, status, 0,
                  "a fault in dominod: its answer to board %" PRIu64 " failed its own check: %s",
                  run->board_at_fault, flaw.reason);
        return give_error(job, run->board_at_fault);
    }
    case STATUS_BAD_INPUT:
        return give_error(job, run->board_at_fault);
    case STATUS_NO_MEMORY:
        return refuse_at_limit(job, "the file needs more room", "memory",
                               size_text(settings->memory, value));
    case STATUS_CANCELLED:
        return job->cancelled ? JOB_CANCELLED
                              : refuse_at_limit(job, "the file takes longer", "time_limit",
                                                duration_text(settings->time_limit_ms, value));
    case STATUS_OUTPUT_LIMIT:
        return refuse_at_limit(job, "the output is larger", "max_output",
                               size_text(settings->max_output, value));
    case STATUS_WRITE_FAILED:
        break;
    }
    return JOB_OUTPUT_FAILED;
}

static enum job_outcome conclude_load(const struct run *run, enum load_outcome outcome)
{
    struct job *const job = run->job;
    char value[VALUE_TEXT_SIZE];
    switch (outcome) {
    case LOAD_TOO_LARGE:
        return refuse_at_limit(job, "the file is larger", "max_file",
                               size_text(job->settings->max_file, value));
    case LOAD_NO_MEMORY:
        return conclude(run, STATUS_NO_MEMORY);
    case LOAD_CANCELLED:
        return conclude(run, STATUS_CANCELLED);
    case LOAD_CHANGED:
        return JOB_CHANGED;
    default:
        job->result.error = run->input.error;
        return JOB_INPUT_FAILED;
    }
}

static void clear_answers(struct job *job)
{
    job->options = settings_for_file(job->settings, job->name);
    job->result.boards = job->result.tileable = job->result.cells = 0;
    atomic_store_explicit(&job->progress.boards, 0, memory_order_relaxed);
    atomic_store_explicit(&job->progress.phase, PHASE_READ, memory_order_relaxed);
}

struct attempt {
    enum load_outcome load;
    enum status status; /* if the file was loaded */
};

/* Loads the file unless the run still holds it, and answers it. */
static struct attempt attempt(struct run *run, struct worker *worker, bool with_helpers)
{
    struct job *const job = run->job;
    struct input *const input = &run->input;
    struct lane lane;
    lane_open(&lane, run, worker);
    clear_answers(job);
    lane_enter_phase(&lane, PHASE_READ);

    /* To read a pipe is to wait for its writer. */
    if (input_is_regular(input))
        run_resume(run, 0);
    const enum load_outcome load = input->bytes.data ? LOAD_DONE
                                                     : input_load(input, job->settings->max_file,
                                                                  &lane.host, worker_arena(worker));
    run->outgrown = worker_arena(worker)->outgrown;
    if (load != LOAD_DONE)
        return (struct attempt){.load = load};
    if (!input_is_regular(input))
        run_resume(run, 0);
    job->result.file_size = input->bytes.size;

    const enum status status = input_start_reader(input, job->settings, &lane.host, &job->options,
                                                  &run->reader, &job->result.fault);
    return (struct attempt){load,
                            status == STATUS_OK ? answer_boards(&lane, with_helpers) : status};
}

/* The second attempt has all the memory and holds one board at a time. A job that was alone already
 * keeps its input, which may have come from a pipe. */
static struct attempt attempt_alone(struct run *run, struct worker *worker, bool was_alone)
{
    struct job *const job = run->job;
    (void)run_pause(run);
    const struct input input = run->input;
    const uint64_t kept_output = job->output.restart ? 0 : run->verdict_given;
    *run = (struct run){
        .job = job, .input = input, .deadline_ns = UINT64_MAX, .verdict_given = kept_output};
    if (job->output.restart && (job->result.error = job->output.restart(job->output.context)) != 0)
        return (struct attempt){LOAD_DONE, STATUS_WRITE_FAILED};
    if (!was_alone) {
        run->input.bytes = (struct bytes){0};
        worker_leave(worker);
        worker_enter(worker, true);
    }
    return attempt(run, worker, false);
}

enum job_outcome job_run(struct job *job, struct worker *worker)
{
    job->result = (struct job_result){0};
    struct run run = {.job = job, .deadline_ns = UINT64_MAX};
    if (job->status)
        run.input = (struct input){.fd = job->fd, .status = *job->status, .watched = true};
    else if (!input_examine(&run.input, job->fd))
        return job->result.outcome = conclude_load(&run, LOAD_FAILED);
    job->result.file_size = (uint64_t)run.input.status.st_size;

    /* A pipe cannot be read again, so its job could not let go of its memory. */
    const bool alone = job->alone || !input_is_regular(&run.input);
    worker_enter(worker, alone);
    struct attempt end = attempt(&run, worker, true);
    /* To run alone holds up all other jobs, so it is not tried where it cannot help. */
    if (!run.outgrown && (end.status == STATUS_NO_MEMORY || (end.load == LOAD_NO_MEMORY && !alone)))
        end = attempt_alone(&run, worker, alone);
    job->progress.started_ns = 0; /* first: the next job may crash, and this one is not to blame */
    worker_leave(worker);
    job->result.outcome =
        end.load == LOAD_DONE ? conclude(&run, end.status) : conclude_load(&run, end.load);
    return job->result.outcome;
}

enum job_outcome job_refuse(struct job *job, const char *reason)
{
    job->result = (struct job_result){0};
    clear_answers(job);
    fault_set(&job->result.fault, STATUS_BAD_INPUT, 0, "%s", reason);
    return job->result.outcome = give_error(job, 0);
}

void job_cancel(struct job *job)
{
    job->cancelled = true;
}

uint64_t job_describe(const struct job *job, char description[JOB_DESCRIPTION_SIZE])
{
    static const char *const doing[PHASE_COUNT] = {"reading", "solving", "checking", "writing"};
    const uint64_t started = job->progress.started_ns;
    const uint64_t boards = job->progress.boards;
    const uint64_t uncovered = job->progress.uncovered;
    const enum job_phase phase = job->progress.phase;
    if (started == 0) {
        snprintf(description, JOB_DESCRIPTION_SIZE, "waiting");
        return 0;
    }
    if (boards > 0)
        snprintf(description, JOB_DESCRIPTION_SIZE,
                 "%" PRIu64 " board%s answered, %u%% of the file", boards, boards == 1 ? "" : "s",
                 (unsigned)job->progress.percent);
    else if (phase == PHASE_SOLVE && uncovered > 0)
        snprintf(description, JOB_DESCRIPTION_SIZE, "solving, %" PRIu64 " cells uncovered",
                 uncovered);
    else
        snprintf(description, JOB_DESCRIPTION_SIZE, "%s", doing[phase]);
    return 1 + (monotonic_ns() - started) / NS_PER_MS;
}
