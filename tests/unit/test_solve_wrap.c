/* Boards that wrap, against a plain reference. Each proof also goes through the checker. */
#include "core/solve/solve.h"
#include "tests/support/dinic.h"
#include "tests/support/families.h"
#include "tests/support/process.h"
#include "tests/support/results.h"

static void assert_agrees_with_dinic(struct arena *arena, struct board board, enum wrap wrap)
{
    if ((wrap & WRAP_LEFT_RIGHT && board.columns % 2) || (wrap & WRAP_TOP_BOTTOM && board.rows % 2))
        return;
    board.wrap = wrap;
    const size_t mark = arena_mark(arena);
    const uint64_t dominoes = dinic_dominoes(&board, arena);
    const struct solution maximum = result_solved(arena, board, GOAL_MAXIMUM);
    const struct solution decided = result_solved(arena, board, GOAL_DECIDE);
    const bool tileable = 2 * dominoes == maximum.tally.cells[BLACK] + maximum.tally.cells[WHITE];
    if (maximum.tally.dominoes != dominoes || maximum.proof.tileable != tileable ||
        decided.proof.tileable != tileable)
        fail_msg("wrong answer on %u x %u cells with wrap %d, of which %llu dominoes fit",
                 board.rows, board.columns, wrap, (unsigned long long)dominoes);
    arena_rewind(arena, mark);
}

static void assert_every_wrap_agrees(struct arena *arena, struct board board)
{
    assert_agrees_with_dinic(arena, board, WRAP_LEFT_RIGHT);
    assert_agrees_with_dinic(arena, board, WRAP_TOP_BOTTOM);
    assert_agrees_with_dinic(arena, board, WRAP_BOTH);
}

static void all_wrapped_boards_of_up_to_16_cells_agree_with_dinic(void **state)
{
    struct arena *const arena = *state;
    const uint32_t most_cells = sanitized() ? 12 : 16;
    for (uint32_t rows = 1; rows <= most_cells; rows++) {
        for (uint32_t columns = 1; rows * columns <= most_cells; columns++) {
            arena_rewind(arena, 0);
            const struct sketch sketch = sketch_blocked(arena, rows, columns);
            for (uint32_t set = 0; set < 1U << rows * columns; set++) {
                for (uint32_t row = 0; row < rows; row++)
                    sketch.cells[row] = set >> row * columns & ((1U << columns) - 1);
                assert_every_wrap_agrees(arena, sketch.board);
            }
        }
    }
}

/* Mostly even, and often next to a multiple of a block's side. */
static uint32_t random_side(struct random *random)
{
    if (random_below(random, 3) == 0)
        return 32 * random_between(random, 1, 3) + 2 * random_below(random, 3) - 2;
    return 2 * random_between(random, 1, 40) - (random_below(random, 8) == 0);
}

static void seams_at_any_place_in_a_block_agree_with_dinic(void **state)
{
    struct arena *const arena = *state;
    struct random random = {1961};
    for (unsigned round = sanitized() ? 150 : 1500; round > 0; round--) {
        arena_rewind(arena, 0);
        const uint32_t rows = random_side(&random);
        const uint32_t columns = random_side(&random);
        const uint32_t percent = random_below(&random, random_below(&random, 2) ? 45 : 8);
        struct sketch sketch = draw_dilute(arena, rows, columns, percent, &random);
        /* Walls right across leave the seams as the only way round. */
        if (random_below(&random, 2))
            sketch_fill(&sketch, (struct area){0, random_below(&random, columns), rows, 1}, false);
        if (random_below(&random, 2))
            sketch_fill(&sketch, (struct area){random_below(&random, rows), 0, 1, columns}, false);
        assert_every_wrap_agrees(arena, sketch.board);
    }
}

static void seams_between_windows_agree_with_dinic(void **state)
{
    static const uint32_t shapes[][2] = {{6, 2200}, {2200, 6}, {34, 1090}, {1088, 32}};
    struct arena *const arena = *state;
    struct random random = {1962};
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        for (uint32_t percent = sanitized() ? 27 : 3; percent < 30; percent *= 3) {
            arena_rewind(arena, 0);
            const uint32_t *const sides = shapes[shape];
            assert_every_wrap_agrees(
                arena, draw_dilute(arena, sides[0], sides[1], percent, &random).board);
        }
    }
}

/* Too large for the reference, but a checked tiling and obstacle prove each other. */
static void a_large_torus_has_a_proof_and_more_dominoes(void **state)
{
    struct arena *const arena = *state;
    struct random random = {1963};
    for (uint32_t percent = 5; percent < 30; percent += 10) {
        arena_rewind(arena, 0);
        struct board board = draw_dilute(arena, 1090, 2112, percent, &random).board;
        const uint64_t open = result_solved(arena, board, GOAL_MAXIMUM).tally.dominoes;
        board.wrap = WRAP_BOTH;
        assert_true(result_solved(arena, board, GOAL_MAXIMUM).tally.dominoes > open);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_wrapped_boards_of_up_to_16_cells_agree_with_dinic),
        cmocka_unit_test(seams_at_any_place_in_a_block_agree_with_dinic),
        cmocka_unit_test(seams_between_windows_agree_with_dinic),
        cmocka_unit_test(a_large_torus_has_a_proof_and_more_dominoes),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
