#include "core/solve/blocks.h"

#include "core/solve/passes.h"

enum {
    FIRST_WINDOW_SIDE = 32, /* in blocks: about what a core's own cache holds */
    WINDOW_GROWTH = 4,
};

struct solver {
    const struct board *board;
    enum goal goal;
    const struct kernel *kernel;
    struct arena *arena;
    struct mosaic mosaic;
    atomic_uint_least64_t uncovered;
    enum colour larger; /* the colour that has more cells, */
    uint64_t excess;    /* and how many more, which no matching changes */
};

static bool new_search_state(struct solver *solver)
{
    struct mosaic *const mosaic = &solver->mosaic;
    const size_t count = (size_t)mosaic->rows * mosaic->columns;
    mosaic->marks = arena_alloc(solver->arena, count, sizeof *mosaic->marks);
    mosaic->notes = arena_alloc(solver->arena, count, sizeof *mosaic->notes);
    mosaic->heap = arena_alloc(solver->arena, count, sizeof *mosaic->heap);
    mosaic->list = arena_alloc(solver->arena, count, sizeof *mosaic->list);
    return mosaic->marks && mosaic->notes && mosaic->heap && mosaic->list;
}

/* The most dominoes that could still be added: the uncovered cells of the smaller colour. */
static uint64_t room_left(const struct solver *solver)
{
    return (solver->uncovered - solver->excess) / 2;
}

static void settle(struct solver *solver, const struct tiling *tiling)
{
    const struct census census =
        pass_settle(solver->kernel, &solver->mosaic, solver->board, tiling);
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
    return solver->kernel->find_full_obstacle(&solver->mosaic, colour);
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
            pass_match(solver->kernel, mosaic, side, 0);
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
            pass_match(solver->kernel, mosaic, 2 * side, side / 2);
    }
    if (blocks > 1 && room_left(solver) > 0)
        pass_match(solver->kernel, mosaic, longest, 0);
    if (solver->uncovered == 0 || host_cancelled(mosaic->host))
        return (struct obstacle_site){0};
    return find_final_obstacle(solver);
}

static enum status export_proof(const struct solver *solver, struct obstacle_site site,
                                uint64_t *right, uint64_t *down, struct proof *proof)
{
    const struct board *const board = solver->board;
    *proof = (struct proof){.tileable = site.band.rows == 0};
    if (proof->tileable || solver->goal == GOAL_MAXIMUM) {
        pass_export(solver->kernel, &solver->mosaic, board, right, down);
        proof->tiling = (struct tiling){right, down};
    }
    if (!proof->tileable) {
        const uint32_t top = site.band.top * BLOCK_SIDE;
        const uint32_t rows = MIN(board->rows - top, site.band.rows * BLOCK_SIDE);
        uint64_t *const cells = arena_alloc(solver->arena, rows * board->stride, sizeof *cells);
        if (!cells)
            return STATUS_NO_MEMORY;
        solver->kernel->export_obstacle(&site.band, board, site.colour, cells);
        proof->obstacle = (struct obstacle){cells, top, rows};
    }
    return host_cancelled(solver->mosaic.host) ? STATUS_CANCELLED : STATUS_OK;
}

enum status solve_in_blocks(const struct board *board, const struct solve_options *options,
                            const struct host *host, struct arena *arena, uint64_t *right,
                            uint64_t *down, struct proof *proof)
{
    struct solver solver = {
        .board = board,
        .goal = options->goal,
        .kernel = kernel_for(options->isa),
        .arena = arena,
        .mosaic = {.rows = divide_up(board->rows, BLOCK_SIDE),
                   .columns = divide_up(board->columns, BLOCK_SIDE),
                   .uncovered = &solver.uncovered,
                   .host = host},
    };
    struct mosaic *const mosaic = &solver.mosaic;
    mosaic->blocks =
        arena_alloc(arena, (size_t)mosaic->rows * mosaic->columns, sizeof(struct block));
    const size_t searching = arena_mark(arena);
    if (!mosaic->blocks || !new_search_state(&solver))
        return STATUS_NO_MEMORY;

    settle(&solver, &(struct tiling){right, down});
    if (host_cancelled(host))
        return STATUS_CANCELLED;
    const struct obstacle_site site = match(&solver);
    if (host_cancelled(host))
        return STATUS_CANCELLED;

    arena_rewind(arena, searching);
    return export_proof(&solver, site, right, down, proof);
}
