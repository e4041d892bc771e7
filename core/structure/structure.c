#include "core/structure/structure.h"

#include "core/structure/sorting.h"

static bool sort_dominoes(struct sorting *sorting, enum isa isa)
{
    const size_t words = sorting->board->rows * sorting->board->stride;
    sorting->unsorted = arena_alloc(sorting->arena, words, sizeof *sorting->unsorted);
    sorting->doubtful = arena_alloc(sorting->arena, words, sizeof *sorting->doubtful);
    const size_t mark = arena_mark(sorting->arena);
    if (!sorting->unsorted || !sorting->doubtful || !KERNEL_FOR(isa, sort_in_bulk)(sorting))
        return false;
    arena_rewind(sorting->arena, mark);
    return host_cancelled(sorting->host) || sorting->unsorted_count == 0 || sort_singly(sorting);
}

enum status find_structure(const struct board *board, const struct tiling *tiling, enum isa isa,
                           const struct host *host, struct arena *arena,
                           struct structure *structure)
{
    if (board_cells(board) > STRUCTURE_MAX_CELLS)
        return STATUS_BAD_INPUT;
    host_report(host, STAGE_STRUCTURE, 0);
    const size_t start = arena_mark(arena);
    struct sorting sorting = {.board = board, .tiling = tiling, .host = host, .arena = arena};
    sorting.forced = arena_alloc(arena, board->rows * board->stride, sizeof *sorting.forced);
    sorting.loose = arena_alloc(arena, board->rows * board->stride, sizeof *sorting.loose);
    const size_t result_end = arena_mark(arena);

    const bool had_room = sorting.forced && sorting.loose && sort_dominoes(&sorting, isa);
    if (!had_room || host_cancelled(host)) {
        arena_rewind(arena, start);
        return had_room ? STATUS_CANCELLED : STATUS_NO_MEMORY;
    }
    arena_rewind(arena, result_end);
    *structure = (struct structure){sorting.forced, sorting.loose};
    return STATUS_OK;
}
