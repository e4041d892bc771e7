/* A batch of boards on its way through a lane. run.h explains the turns. */
#include "daemon/job/run.h"

enum {
    /* Several hundred microseconds of work. */
    BATCH_BOARDS = 512,
    BATCH_CELLS = 128 << 10,

    LEAST_BUFFER_SIZE = 64 << 10,
    MOST_BUFFER_SIZE = 4 << 20,
    MAX_PICTURES = 100,
};

struct batch {
    struct board boards[BATCH_BOARDS];
    size_t count;
    uint64_t boards_before;
    bool last;
    enum status read_status; /* of the board after these */
    struct fault fault;
    struct receipt receipt;
};

/* Returns false if no board and no fault was left to take. */
static bool read_batch(struct lane *lane, struct batch *batch)
{
    struct run *const run = lane->run;
    lane->ticket = run->tickets++;
    worker_await_turn(lane->worker, &run->reading, lane->ticket);
    lane_enter_phase(lane, PHASE_READ);
    const bool taken = !run->read_all;
    batch->count = 0;
    batch->receipt = (struct receipt){0};
    batch->boards_before = run->boards_read;
    batch->read_status = STATUS_OK;
    while (!run->read_all && batch->count < BATCH_BOARDS && batch->receipt.cells < BATCH_CELLS) {
        struct board *const board = &batch->boards[batch->count];
        batch->read_status =
            reader_next_board(&run->reader, worker_arena(lane->worker), board, &batch->fault);
        run->read_all = batch->read_status != STATUS_OK || reader_at_end(&run->reader);
        if (batch->read_status == STATUS_OK) {
            batch->receipt.cells += board_cells(board);
            batch->count++;
        }
    }
    run->boards_read += batch->count;
    batch->receipt.end_offset = reader_offset(&run->reader);
    batch->last = run->read_all;
    worker_pass_turn(lane->worker, &run->reading);
    return taken;
}

static enum status answer_next(struct lane *lane, struct batch *batch,
                               struct verdict_writer *writer)
{
    const struct job *const job = lane->run->job;
    const struct solve_options options = {job->options.goal, job->isa};
    const struct board *const board = &batch->boards[batch->receipt.boards];
    const uint64_t number = batch->boards_before + batch->receipt.boards + 1;
    lane->shows_progress = board_cells(board) >= BATCH_CELLS;

    lane_enter_phase(lane, PHASE_SOLVE);
    const struct result *result;
    enum status status = answer_board(board, &options, &lane->host, worker_arena(lane->worker),
                                      &result, &batch->fault);
    if (status != STATUS_OK)
        return status;
    lane_enter_phase(lane, PHASE_WRITE);
    batch->receipt.tileable += result_solution(result)->proof.tileable;
    status = write_verdict(writer, number, result);
    if (status == STATUS_OK && job->options.picture != PICTURE_NONE && job->output.open_picture &&
        number <= MAX_PICTURES)
        status = deliver_picture(lane, number, result);
    return status;
}

/* A full buffer must wait for its turn, so it is best if the verdicts fit. The first batch has the
 * turn from the start, and streams through a buffer that stays in the cache. */
static size_t buffer_size(const struct batch *batch, const struct board_options *options)
{
    const bool may_wait = batch->boards_before > 0 && options->output != OUTPUT_JUDGE;
    const uint64_t grids = options->goal == GOAL_MAXIMUM ? 2 : 1;
    uint64_t size = LEAST_BUFFER_SIZE;
    for (const struct board *board = batch->boards;
         may_wait && board < batch->boards + batch->count; board++) {
        size += 256;
        if (board_cells(board) <= options->proof_cells)
            size += grids * board->rows * (board->columns + 3); /* JSON's quotes and comma */
    }
    return size <= MOST_BUFFER_SIZE ? size : LEAST_BUFFER_SIZE;
}

static enum status answer_batch(struct lane *lane, struct batch *batch, struct sink *sink)
{
    const struct job *const job = lane->run->job;
    /* An ERROR block will replace all, so the boards before a bad one need no answers. */
    if (batch->read_status != STATUS_OK && job->output.restart) {
        batch->receipt.boards = batch->count;
        return batch->read_status;
    }
    struct arena *const arena = worker_arena(lane->worker);
    const size_t size = buffer_size(batch, &job->options);
    void *const buffer = arena_alloc(arena, size, 1);
    if (!buffer)
        return STATUS_NO_MEMORY;
    *sink = sink_to_drain(buffer, size, job->settings->max_output, deliver_verdict, lane);
    struct verdict_writer writer;
    verdict_writer_open(&writer, sink, &job->options, job->name, job->name_in_text);

    const size_t mark = arena_mark(arena);
    for (; batch->receipt.boards < batch->count; batch->receipt.boards++) {
        const enum status status = answer_next(lane, batch, &writer);
        arena_rewind(arena, mark);
        if (status != STATUS_OK)
            return status;
    }
    if (batch->read_status != STATUS_OK && sink_flush(sink) != STATUS_OK)
        return sink_status(sink);
    return batch->read_status;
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
    struct sink sink;
    const enum status status = answer_batch(lane, &batch, &sink);
    if (status == STATUS_OK)
        deliver_batch(lane, &batch.receipt, &sink);
    else
        deliver_failure(lane, &batch.receipt, status, &batch.fault);
    arena_rewind(arena, mark);
    lane_rest(lane);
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
