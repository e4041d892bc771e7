/* A batch of boards on its way through a lane. run.h explains the turns. */
#include "daemon/job/run.h"

enum {
    /* Several hundred microseconds of work, whose verdicts fit the buffer. */
    BATCH_BOARDS = 512,
    BATCH_CELLS = 64 << 10,
    VERDICT_BUFFER_SIZE = 256 << 10,
    MAX_PICTURES = 100,
};

struct batch {
    struct board boards[BATCH_BOARDS];
    size_t count;
    uint64_t boards_before;
    uint64_t cells;
    size_t end_offset;
    bool last;

    size_t answered;
    uint64_t tileable;
    enum status status; /* of the first board that was not answered */
    struct fault fault;
};

/* Returns false if no board and no fault was left to take. */
static bool read_batch(struct lane *lane, struct batch *batch)
{
    struct run *const run = lane->run;
    lane->ticket = run->tickets++;
    worker_await_turn(lane->worker, &run->reading, lane->ticket);
    lane_enter_phase(lane, PHASE_READ);
    const bool taken = !run->read_all;
    batch->count = batch->answered = batch->cells = batch->tileable = 0;
    batch->boards_before = run->boards_read;
    batch->status = STATUS_OK;
    while (!run->read_all && batch->count < BATCH_BOARDS && batch->cells < BATCH_CELLS) {
        struct board *const board = &batch->boards[batch->count];
        batch->status =
            reader_next_board(&run->reader, worker_arena(lane->worker), board, &batch->fault);
        run->read_all = batch->status != STATUS_OK || reader_at_end(&run->reader);
        if (batch->status == STATUS_OK) {
            batch->cells += (uint64_t)board->rows * board->columns;
            batch->count++;
        }
    }
    run->boards_read += batch->count;
    batch->end_offset = reader_offset(&run->reader);
    batch->last = run->read_all;
    worker_pass_turn(lane->worker, &run->reading);
    return taken;
}

static enum status answer_board(struct lane *lane, struct batch *batch,
                                struct verdict_writer *writer)
{
    const struct job *const job = lane->run->job;
    const struct solve_options options = {job->options.goal, job->isa};
    struct proof proof;
    struct tally tally;
    const struct verdict verdict = {batch->boards_before + batch->answered + 1,
                                    &batch->boards[batch->answered], &proof, &tally};
    lane->shows_progress = (uint64_t)verdict.board->rows * verdict.board->columns >= BATCH_CELLS;

    lane_enter_phase(lane, PHASE_SOLVE);
    enum status status =
        solve_board(verdict.board, &options, &lane->host, worker_arena(lane->worker), &proof);
    if (status != STATUS_OK)
        return status;
    lane_enter_phase(lane, PHASE_CHECK);
    status = check_proof(verdict.board, &proof, &lane->host, &tally, &batch->fault);
    if (status != STATUS_OK)
        return status;
    lane_enter_phase(lane, PHASE_WRITE);
    batch->tileable += proof.tileable;
    status = write_verdict(writer, &verdict);
    if (status == STATUS_OK && job->options.picture != PICTURE_NONE && job->output.open_picture &&
        verdict.number <= MAX_PICTURES)
        status = deliver_picture(lane, &verdict);
    return status;
}

static enum status answer_batch(struct lane *lane, struct batch *batch)
{
    const struct job *const job = lane->run->job;
    struct arena *const arena = worker_arena(lane->worker);
    void *const buffer = arena_alloc(arena, VERDICT_BUFFER_SIZE, 1);
    if (!buffer)
        return STATUS_NO_MEMORY;
    struct sink sink = sink_to_drain(buffer, VERDICT_BUFFER_SIZE, job->settings->max_output,
                                     deliver_verdict, lane);
    struct verdict_writer writer;
    verdict_writer_open(&writer, &sink, &job->options, job->name, job->name_in_text);

    const size_t mark = arena_mark(arena);
    for (; batch->answered < batch->count; batch->answered++) {
        const enum status status = answer_board(lane, batch, &writer);
        arena_rewind(arena, mark);
        if (status != STATUS_OK)
            return status;
    }
    const enum status status = sink_flush(&sink);
    return status == STATUS_OK ? batch->status : status;
}

/* In the lane's turn, so the first fault in the file is the one that stays. */
static void book_batch(struct lane *lane, const struct batch *batch)
{
    struct run *const run = lane->run;
    struct job *const job = run->job;
    lane_enter_phase(lane, PHASE_COUNT);
    for (enum job_phase phase = 0; phase < PHASE_COUNT; phase++) {
        job->result.phase_ns[phase] += lane->phase_ns[phase];
        lane->phase_ns[phase] = 0;
    }
    if (run->status != STATUS_OK)
        return;
    run->status = batch->status;
    if (batch->status == STATUS_BAD_INPUT || batch->status == STATUS_BAD_PROOF) {
        job->result.fault = batch->fault;
        run->board_at_fault = batch->boards_before + batch->answered + 1;
    }
    if (batch->status != STATUS_OK) {
        run->stopped = true;
        return;
    }
    job->result.boards += batch->count;
    job->result.tileable += batch->tileable;
    job->result.cells += batch->cells;
    job->progress.boards = job->result.boards;
    job->progress.percent = (unsigned)(100 * batch->end_offset / run->input.bytes.size);
}

/* Returns whether the file goes on. If it does and there is an `offer`, that is made at once. */
static bool take_batch(struct lane *lane, struct offer *offer)
{
    struct arena *const arena = worker_arena(lane->worker);
    const size_t mark = arena_mark(arena);
    struct batch batch;
    if (!read_batch(lane, &batch))
        return false;
    if (offer && !batch.last)
        worker_offer(lane->worker, offer);
    /* An ERROR block will replace all, so the boards before a bad one need no answers. */
    if (batch.status == STATUS_OK || !lane->run->job->output.restart)
        batch.status = answer_batch(lane, &batch);
    else
        batch.answered = batch.count;
    arena_rewind(arena, mark);
    lane_await_delivery(lane);
    book_batch(lane, &batch);
    worker_pass_turn(lane->worker, &lane->run->delivering);
    return !batch.last;
}

static bool help_with_batch(void *run, struct worker *worker)
{
    struct lane lane;
    lane_open(&lane, run, worker);
    return take_batch(&lane, NULL);
}

enum status answer_boards(struct lane *lane, bool with_helpers)
{
    struct offer offer = {.step = help_with_batch, .argument = lane->run};
    if (take_batch(lane, with_helpers ? &offer : NULL)) {
        while (take_batch(lane, NULL))
            continue;
        if (with_helpers)
            worker_withdraw(lane->worker, &offer);
    }
    return lane->run->status;
}
