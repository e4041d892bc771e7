/* The solver's stages, each of which mends what the one before has left: rows, single blocks, and
 * windows of growing size. A board leaves as soon as it has a proof. */
#include "core/solve/solve.h"

#include "core/solve/blocks.h"
#include "core/solve/sweeps.h"

/* On rows of fewer words, single words are quicker than vectors. */
enum {
    LEAST_VECTOR_STRIDE = 6
};

static const struct sweeps *sweeps_for(enum isa isa, size_t words)
{
#ifdef __x86_64__
    if (isa != ISA_BASELINE && words >= LEAST_VECTOR_STRIDE)
        return isa == ISA_AVX512 ? &sweeps_avx512 : &sweeps_avx2;
#endif
    (void)isa;
    (void)words;
    return &sweeps_baseline;
}

static enum status prove_lone_cell(const struct board *board, struct lone_cell lone,
                                   struct arena *arena, struct proof *proof)
{
    uint64_t *const cells = arena_alloc_zeroed(arena, board->stride, sizeof *cells);
    if (!cells)
        return STATUS_NO_MEMORY;
    bitmap_set(cells, board->stride, 0, lone.column);
    *proof = (struct proof){.obstacle = {cells, lone.row, 1}};
    return STATUS_OK;
}

enum status solve_board(const struct board *board, const struct solve_options *options,
                        const struct host *host, struct arena *arena, struct proof *proof)
{
    const struct sweeps *const sweeps = sweeps_for(options->isa, board->stride);
    struct lone_cell lone;
    if (options->goal == GOAL_DECIDE && sweeps->find_lone_cell(board, &lone))
        return prove_lone_cell(board, lone, arena, proof);

    uint64_t *const right = new_tiling_bitmap(board, arena);
    uint64_t *const down = new_tiling_bitmap(board, arena);
    if (!right || !down)
        return STATUS_NO_MEMORY;
    if (sweeps->lay_rows(board, host, right, down)) {
        *proof = (struct proof){.tileable = true, .tiling = {right, down}};
        return STATUS_OK;
    }
    return solve_in_blocks(board, options, host, arena, right, down, 0, proof);
}
