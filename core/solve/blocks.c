#include "core/solve/blocks.h"

#include "core/solve/kernel.h"
#include "core/solve/passes.h"

enum {
    FIRST_WINDOW_SIDE = 32, /* in blocks: about what a core's own cache holds */
    WINDOW_GROWTH = 4,
};

struct solver {
    enum goal goal;
    const struct kernel *kernel;
    struct mosaic mosaic;
    atomic_uint_least64_t uncovered;
    enum colour larger; /* the colour that has more cells, */
    uint64_t excess;    /* and how many more, which no matching changes */
};

/* The most dominoes that could still be added: the uncovered cells of the smaller colour. */
static uint64_t room_left(const struct solver *solver)
{
    return (solver->uncovered - solver->excess) / 2;
}

static void settle(struct solver *solver, const struct tiling *tiling)
{
    const struct census census = solver->kernel->settle(&solver->mosaic, tiling);
    solver->larger = census.uncovered[BLACK] >= census.uncovered[WHITE] ? BLACK : WHITE;
    solver->excess = census.uncovered[solver->larger] - census.uncovered[opposite(solver->larger)];
    atomic_init(&solver->uncovered, census.uncovered[BLACK] + census.uncovered[WHITE]);
    host_report(solver->mosaic.host, STAGE_MATCH, solver->uncovered);
}

static struct obstacle_site find_final_obstacle(const struct solver *solver)
{
    if (solver->goal == GOAL_DECIDE)
        return solver->kernel->find_small_obstacle(&solver->mosaic, true);
    /* Either colour proves the count, and fewer uncovered cells tend to reach less. */
    const enum colour colour = room_left(solver) > 0 ? opposite(solver->larger) : solver->larger;
    (void)solver->kernel->prune(&solver->mosaic, colour);
    return (struct obstacle_site){colour, whole_window(&solver->mosaic)};
}

static void match_window(const struct window *window, void *solver)
{
    ((const struct solver *)solver)->kernel->match(window);
}

static void match_in_windows(struct solver *solver, uint32_t side, uint32_t shift)
{
    pass_run(pass_in_squares(&solver->mosaic, side, shift), match_window, solver);
}

/* Ends with a perfect matching or an obstacle, unless the host cancels.
 *
 * After windows of one size, the next size has at most a path to find for each cell along their
 * edges. That bounds the worst case, and a size is skipped when fewer are left anyway. */
static struct obstacle_site match(struct solver *solver)
{
    const struct mosaic *const mosaic = &solver->mosaic;
    const uint64_t blocks = (uint64_t)mosaic->rows * mosaic->columns;
    const uint32_t longest = mosaic->rows > mosaic->columns ? mosaic->rows : mosaic->columns;
    for (uint32_t side = FIRST_WINDOW_SIDE; side < longest; side *= WINDOW_GROWTH) {
        if (room_left(solver) * side > blocks)
            match_in_windows(solver, side, 0);
        if (host_cancelled(mosaic->host))
            return (struct obstacle_site){0};
        if (solver->goal == GOAL_DECIDE && side == FIRST_WINDOW_SIDE && solver->uncovered > 0) {
            const struct obstacle_site site = solver->kernel->find_small_obstacle(mosaic, false);
            if (site.band.rows > 0)
                return site;
        }
        /* Windows astride the last ones' edges take work from larger ones, which fewer threads can
         * share. But among many uncovered cells most are there to stay, and it would be wasted. */
        if (2 * side < longest && room_left(solver) * side > blocks && room_left(solver) < blocks)
            match_in_windows(solver, 2 * side, side / 2);
    }
    const bool wraps = board_joins_rows(mosaic->board) || board_joins_columns(mosaic->board);
    if ((blocks > 1 || wraps) && room_left(solver) > 0)
        match_in_windows(solver, longest, 0);
    if (solver->uncovered == 0 || host_cancelled(mosaic->host))
        return (struct obstacle_site){0};
    return find_final_obstacle(solver);
}

uint64_t *new_tiling_bitmap(const struct board *board, struct arena *arena)
{
    return arena_alloc(arena, divide_up(board->rows, BLOCK_SIDE) * board->stride,
                       BLOCK_SIDE * sizeof(uint64_t));
}

/* Between the first tiling and the last, each bitmap has room for two sets of cells per block. */
static bool allocate_blocks(struct mosaic *mosaic, struct arena *arena, void *right, void *down)
{
    const size_t count = (size_t)mosaic->rows * mosaic->columns;
    const struct pass tiles = pass_in_squares(mosaic, TILE_SIDE, 0);
    mosaic->notes = right;
    mosaic->reached = (void *)((uint8_t *)right + count * CELLS_BYTES);
    mosaic->parents = down;
    mosaic->blocks = arena_alloc(arena, count, BLOCK_BYTES);
    mosaic->guides = arena_alloc(arena, count, sizeof *mosaic->guides);
    mosaic->heap = arena_alloc(arena, count, sizeof *mosaic->heap);
    mosaic->list = arena_alloc(arena, count, sizeof *mosaic->list);
    mosaic->tile_lists = arena_alloc(arena, pass_window_count(&tiles), 3 * sizeof(uint32_t));
    return mosaic->blocks && mosaic->guides && mosaic->heap && mosaic->list && mosaic->tile_lists;
}

static bool export_obstacle(const struct solver *solver, struct obstacle_site site,
                            struct arena *arena, struct obstacle *obstacle)
{
    const struct board *const board = solver->mosaic.board;
    const uint32_t top = site.band.top * BLOCK_SIDE;
    const uint32_t rows = MIN(board->rows - top, site.band.rows * BLOCK_SIDE);
    uint64_t *const cells = arena_alloc(arena, rows * board->stride, sizeof *cells);
    if (!cells)
        return false;
    solver->kernel->export_obstacle(&site, cells);
    *obstacle = (struct obstacle){cells, top, rows};
    return true;
}

enum status solve_in_blocks(const struct board *board, const struct solve_options *options,
                            const struct host *host, struct arena *arena, uint64_t *right,
                            uint64_t *down, uint32_t twist, struct proof *proof)
{
    struct solver solver = {
        .goal = options->goal,
        .kernel = kernel_for(options->isa),
        .mosaic = {.board = board,
                   .host = host,
                   .rows = divide_up(board->rows, BLOCK_SIDE),
                   .columns = divide_up(board->columns, BLOCK_SIDE),
                   .twist = twist,
                   .uncovered = &solver.uncovered},
    };
    struct mosaic *const mosaic = &solver.mosaic;
    mosaic->usable = arena_alloc(arena, (size_t)2 * mosaic->rows * mosaic->columns, CELLS_BYTES);
    const size_t before_blocks = arena_mark(arena);
    if (!mosaic->usable || !allocate_blocks(mosaic, arena, right, down))
        return STATUS_NO_MEMORY;

    const struct tiling tiling = {right, down};
    settle(&solver, &tiling);
    if (host_cancelled(host))
        return STATUS_CANCELLED;
    const struct obstacle_site site = match(&solver);
    if (host_cancelled(host))
        return STATUS_CANCELLED;

    *proof = (struct proof){.tileable = site.band.rows == 0};
    if (proof->tileable || solver.goal == GOAL_MAXIMUM) {
        solver.kernel->export_tiling(mosaic, right, down);
        proof->tiling = tiling;
    }
    arena_rewind(arena, before_blocks);
    if (!proof->tileable && !export_obstacle(&solver, site, arena, &proof->obstacle))
        return STATUS_NO_MEMORY;
    return host_cancelled(host) ? STATUS_CANCELLED : STATUS_OK;
}
