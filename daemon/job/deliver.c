/* From a lane's sinks to the job's output, within max_output. */
#include <stdlib.h>

#include "daemon/job/run.h"

enum {
    PICTURE_BUFFER_SIZE = 64 << 10,
    MAX_BYTES_AHEAD = 4 << 20, /* parcels are outside the budget, so large ones must be few */
};

static void await_turn(struct lane *lane)
{
    const enum job_phase phase = lane->phase;
    lane_enter_phase(lane, PHASE_COUNT);
    worker_await_turn(lane->worker, &lane->run->delivering, lane->ticket);
    lane_enter_phase(lane, phase);
}

static enum status admit(struct lane *lane, size_t size)
{
    struct run *const run = lane->run;
    await_turn(lane);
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

enum status deliver_picture(struct lane *lane, uint64_t number, const struct result *result)
{
    struct job *const job = lane->run->job;
    struct arena *const arena = worker_arena(lane->worker);
    void *const buffer = arena_alloc(arena, PICTURE_BUFFER_SIZE, 1);
    if (!buffer)
        return STATUS_NO_MEMORY;
    struct picture picture = {.lane = lane, .number = number};
    struct sink sink = sink_to_drain(buffer, PICTURE_BUFFER_SIZE, job->settings->max_output,
                                     drain_picture, &picture);
    enum status status = write_picture(&sink, job->options.picture, result, &lane->host, arena);
    if (status == STATUS_OK)
        status = sink_flush(&sink);
    return status == STATUS_OK ? status_of(job, job->output.close_picture(job->output.context))
                               : status;
}

/* In the lane's turn, which it ends. So the first fault in the file is the one that stays. */
static void book(struct lane *lane, const struct receipt *receipt, enum status status,
                 const struct fault *fault)
{
    struct run *const run = lane->run;
    struct job *const job = run->job;
    if (run->status == STATUS_OK && status == STATUS_OK) {
        job->result.boards += receipt->boards;
        job->result.tileable += receipt->tileable;
        job->result.cells += receipt->cells;
        job->progress.boards = job->result.boards;
        job->progress.percent = (unsigned)(100 * receipt->end_offset / run->input.bytes.size);
    } else if (run->status == STATUS_OK) {
        run->status = status;
        run->outgrown = worker_arena(lane->worker)->outgrown;
        run->stopped = true;
        if (fault && (status == STATUS_BAD_INPUT || status == STATUS_BAD_PROOF)) {
            job->result.fault = *fault;
            run->board_at_fault = job->result.boards + receipt->boards + 1;
        }
    }
    worker_pass_turn(lane->worker, &run->delivering);
}

/* Whoever leaves a parcel or ends a turn looks here afterwards, so no parcel is forgotten. */
static void deliver_parcels(struct lane *lane)
{
    for (;;) {
        lane->ticket = lane->run->delivering.ticket;
        struct parcel *const parcel = &lane->run->parcels[lane->ticket % MAX_PARCELS];
        uint64_t label = lane->ticket + 1;
        if (!atomic_compare_exchange_strong(&parcel->label, &label, 0))
            return;
        const enum status status =
            deliver_verdict(lane, (struct bytes){parcel->verdicts, parcel->size});
        free(parcel->verdicts);
        book(lane, &parcel->receipt, status, NULL);
    }
}

static bool leave_parcel(struct lane *lane, const struct receipt *receipt, struct bytes verdicts)
{
    const uint64_t ahead = lane->ticket - lane->run->delivering.ticket;
    if (ahead == 0 || ahead >= MAX_PARCELS || ahead * verdicts.size > MAX_BYTES_AHEAD)
        return false;
    struct parcel *const parcel = &lane->run->parcels[lane->ticket % MAX_PARCELS];
    parcel->verdicts = malloc(verdicts.size);
    if (!parcel->verdicts)
        return false;
    memcpy(parcel->verdicts, verdicts.data, verdicts.size);
    parcel->size = verdicts.size;
    parcel->receipt = *receipt;
    parcel->label = lane->ticket + 1;
    return true;
}

void deliver_batch(struct lane *lane, const struct receipt *receipt, struct sink *sink)
{
    if (!leave_parcel(lane, receipt, sink_contents(sink))) {
        await_turn(lane);
        book(lane, receipt, sink_flush(sink), NULL);
    }
    deliver_parcels(lane);
}

void deliver_failure(struct lane *lane, const struct receipt *receipt, enum status status,
                     const struct fault *fault)
{
    await_turn(lane);
    book(lane, receipt, status, fault);
    deliver_parcels(lane);
}
