#include "core/solve/kernel.h"

struct solver {
    const struct board *board;
    const struct kernel *kernel;
    struct mosaic mosaic;
    uint32_t side; /* of the windows at work, in tiles */
    _Atomic uint64_t uncovered[2];
};

static uint32_t divide_up(uint32_t size, uint32_t step)
{
    return (size + step - 1) / step;
}

static struct window nth_window(const struct solver *solver, size_t number)
{
    const struct mosaic *const mosaic = &solver->mosaic;
    const uint32_t side = solver->side;
    const uint32_t across = divide_up(mosaic->columns, side);
    const uint32_t top = (uint32_t)number / across * side;
    const uint32_t left = (uint32_t)number % across * side;
    return (struct window){
        .mosaic = mosaic,
        .top = top,
        .left = left,
        .rows = mosaic->rows - top < side ? mosaic->rows - top : side,
        .columns = mosaic->columns - left < side ? mosaic->columns - left : side,
    };
}

static void add_census(struct solver *solver, struct census census)
{
    solver->uncovered[BLACK] += census.uncovered[BLACK];
    solver->uncovered[WHITE] += census.uncovered[WHITE];
}

static void start_window(void *argument, size_t number)
{
    struct solver *const solver = argument;
    const struct window window = nth_window(solver, number);
    add_census(solver, solver->kernel->start(&window, solver->board));
}

static void match_window(void *argument, size_t number)
{
    struct solver *const solver = argument;
    const struct window window = nth_window(solver, number);
    add_census(solver, solver->kernel->match(&window));
}

static void for_windows(struct solver *solver, uint32_t side, host_task *task)
{
    solver->side = side;
    solver->uncovered[BLACK] = solver->uncovered[WHITE] = 0;
    const size_t count =
        (size_t)divide_up(solver->mosaic.rows, side) * divide_up(solver->mosaic.columns, side);
    host_parallel_for(solver->mosaic.host, count, task, solver);
}

enum status solve_board(const struct board *board, const struct solve_options *options,
                        const struct host *host, struct arena *arena, struct proof *proof)
{
    struct solver solver = {.board = board, .kernel = kernel_for(options->isa)};
    struct mosaic *const mosaic = &solver.mosaic;
    mosaic->host = host;
    mosaic->rows = divide_up(board->rows, TILE_SIDE);
    mosaic->columns = divide_up(board->columns, TILE_SIDE);
    const size_t count = (size_t)mosaic->rows * mosaic->columns;
    mosaic->tiles = arena_alloc(arena, count, sizeof *mosaic->tiles);
    const size_t mark = arena_mark(arena);
    mosaic->marks = arena_alloc(arena, count, sizeof *mosaic->marks);
    mosaic->notes = arena_alloc(arena, count, sizeof *mosaic->notes);
    mosaic->queue = arena_alloc(arena, count, sizeof *mosaic->queue);
    mosaic->touched = arena_alloc(arena, count, sizeof *mosaic->touched);
    if (!mosaic->tiles || !mosaic->marks || !mosaic->notes || !mosaic->queue || !mosaic->touched)
        return STATUS_NO_MEMORY;

    for_windows(&solver, 16, start_window);
    const uint32_t longest = mosaic->rows > mosaic->columns ? mosaic->rows : mosaic->columns;
    for (uint32_t side = 16; count > 1 && solver.uncovered[BLACK] && solver.uncovered[WHITE];
         side *= 4) {
        for_windows(&solver, side, match_window);
        if (side >= longest)
            break;
    }
    if (host_cancelled(host))
        return STATUS_CANCELLED;

    *proof = (struct proof){.tileable = !solver.uncovered[BLACK] && !solver.uncovered[WHITE]};
    const struct window whole = {mosaic, 0, 0, mosaic->rows, mosaic->columns};
    struct find find = {0};
    if (!proof->tileable && options->goal == GOAL_DECIDE)
        find = solver.kernel->find_small_obstacle(&whole, UINT64_MAX);
    else if (!proof->tileable)
        find = solver.kernel->find_full_obstacle(&whole, solver.uncovered[BLACK] ? BLACK : WHITE);
    if (host_cancelled(host))
        return STATUS_CANCELLED;
    arena_rewind(arena, mark);
    if (proof->tileable || options->goal == GOAL_MAXIMUM) {
        uint64_t *const right = arena_alloc(arena, board->rows * board->stride, sizeof *right);
        uint64_t *const down = arena_alloc(arena, board->rows * board->stride, sizeof *down);
        if (!right || !down)
            return STATUS_NO_MEMORY;
        solver.kernel->export_tiling(&whole, board, right, down);
        proof->tiling = (struct tiling){right, down};
    }
    if (!proof->tileable) {
        const uint32_t top = find.top * TILE_SIDE;
        const uint32_t rows =
            board->rows - top < find.rows * TILE_SIDE ? board->rows - top : find.rows * TILE_SIDE;
        uint64_t *const cells = arena_alloc(arena, rows * board->stride, sizeof *cells);
        if (!cells)
            return STATUS_NO_MEMORY;
        const struct window band = {mosaic, find.top, 0, find.rows, mosaic->columns};
        solver.kernel->export_obstacle(&band, board, find.colour, cells);
        proof->obstacle = (struct obstacle){cells, top, rows};
    }
    return STATUS_OK;
}
