/* From a lane's sinks to the job's output, within max_output. */
#include "daemon/job/run.h"

enum {
    PICTURE_BUFFER_SIZE = 64 << 10
};

void lane_await_delivery(struct lane *lane)
{
    const enum job_phase phase = lane->phase;
    lane_enter_phase(lane, PHASE_COUNT);
    worker_await_turn(lane->worker, &lane->run->delivering, lane->ticket);
    lane_enter_phase(lane, phase);
}

static enum status admit(struct lane *lane, size_t size)
{
    struct run *const run = lane->run;
    lane_await_delivery(lane);
    if (host_cancelled(&lane->host))
        return STATUS_CANCELLED;
    run->output_size += size;
    return run->output_size > run->job->settings->max_output ? STATUS_OUTPUT_LIMIT : STATUS_OK;
}

static enum status status_of(struct job *job, int error)
{
    if (error == 0)
        return STATUS_OK;
    job->result.error = error;
    return STATUS_WRITE_FAILED;
}

enum status deliver_verdict(void *lane, struct bytes bytes)
{
    const enum status status = admit(lane, bytes.size);
    if (status != STATUS_OK)
        return status;
    struct run *const run = ((struct lane *)lane)->run;
    run->verdict_size += bytes.size;
    if (run->verdict_size <= run->verdict_given)
        return STATUS_OK;
    const size_t fresh = run->verdict_size - run->verdict_given;
    run->verdict_given = run->verdict_size;

    const struct job_output *const output = &run->job->output;
    const uint64_t worked_ns = output->may_stall ? run_pause(run) : 0;
    const int error = output->write_verdict(output->context,
                                            (struct bytes){bytes.data + bytes.size - fresh, fresh});
    if (output->may_stall)
        run_resume(run, worked_ns);
    return status_of(run->job, error);
}

struct picture {
    struct lane *lane;
    uint64_t number;
    bool opened;
};

/* The picture is opened only now, so that it can be drawn before the lane's turn. */
static enum status drain_picture(void *context, struct bytes bytes)
{
    struct picture *const picture = context;
    struct job *const job = picture->lane->run->job;
    enum status status = admit(picture->lane, bytes.size);
    if (status == STATUS_OK && !picture->opened) {
        picture->opened = true;
        status = status_of(job, job->output.open_picture(job->output.context, picture->number,
                                                         picture_extension(job->options.picture)));
    }
    if (status != STATUS_OK)
        return status;
    return status_of(job, job->output.write_picture(job->output.context, bytes));
}

enum status deliver_picture(struct lane *lane, const struct verdict *verdict)
{
    struct job *const job = lane->run->job;
    struct arena *const arena = worker_arena(lane->worker);
    void *const buffer = arena_alloc(arena, PICTURE_BUFFER_SIZE, 1);
    if (!buffer)
        return STATUS_NO_MEMORY;
    struct picture picture = {.lane = lane, .number = verdict->number};
    struct sink sink = sink_to_drain(buffer, PICTURE_BUFFER_SIZE, job->settings->max_output,
                                     drain_picture, &picture);
    enum status status = write_picture(&sink, job->options.picture, verdict, &lane->host, arena);
    if (status == STATUS_OK)
        status = sink_flush(&sink);
    return status == STATUS_OK ? status_of(job, job->output.close_picture(job->output.context))
                               : status;
}
