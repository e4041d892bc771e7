/* The solver's answers. Each proof also goes through the checker, which makes it a certificate. */
#include "core/check/check.h"
#include "core/solve/narrow.h"
#include "core/solve/solve.h"
#include "tests/support/dinic.h"
#include "tests/support/families.h"
#include "tests/support/mixed.h"
#include "tests/support/process.h"
#include "tests/support/results.h"

#include <string.h>

static uint64_t free_cells(const struct solution *result)
{
    return result->tally.cells[BLACK] + result->tally.cells[WHITE];
}

static void assert_both_goals(struct arena *arena, struct board board, uint64_t dominoes)
{
    const size_t mark = arena_mark(arena);
    const struct solution maximum = result_solved(arena, board, GOAL_MAXIMUM);
    const struct solution decided = result_solved(arena, board, GOAL_DECIDE);
    const bool tileable = 2 * dominoes == free_cells(&maximum);
    if (maximum.tally.dominoes != dominoes || maximum.proof.tileable != tileable ||
        decided.proof.tileable != tileable)
        fail_msg("wrong answer on %u x %u cells, of which %llu dominoes fit", board.rows,
                 board.columns, (unsigned long long)dominoes);
    arena_rewind(arena, mark);
}

/* The most dominoes for each set of free cells: its first cell goes right, down or nowhere. */
static const uint8_t *brute_force(struct arena *arena, uint32_t rows, uint32_t columns)
{
    const uint32_t sets = 1U << rows * columns;
    uint8_t *const most = must_alloc(arena, sets, 1);
    for (uint32_t set = 1; set < sets; set++) {
        const uint32_t first = (uint32_t)__builtin_ctz(set);
        const uint32_t rest = set & (set - 1);
        const uint32_t mates[] = {(first + 1) % columns ? 2U << first : 0,
                                  first / columns + 1 < rows ? 1U << (first + columns) : 0};
        most[set] = most[rest];
        for (size_t way = 0; way < 2; way++)
            if (rest & mates[way] && most[rest ^ mates[way]] + 1 > most[set])
                most[set] = (uint8_t)(most[rest ^ mates[way]] + 1);
    }
    return most;
}

static void all_boards_of_up_to_20_cells_agree_with_brute_force(void **state)
{
    struct arena *const arena = *state;
    /* The sanitizers look for other faults, and would take minutes over ten million boards. */
    const uint32_t most_cells = sanitized() ? 14 : 20;
    for (uint32_t rows = 1; rows <= most_cells; rows++) {
        for (uint32_t columns = 1; rows * columns <= most_cells; columns++) {
            arena_rewind(arena, 0);
            const uint8_t *const most = brute_force(arena, rows, columns);
            const struct sketch sketch = sketch_blocked(arena, rows, columns);
            for (uint32_t set = 0; set < 1U << rows * columns; set++) {
                for (uint32_t row = 0; row < rows; row++)
                    sketch.cells[row] = set >> row * columns & ((1U << columns) - 1);
                assert_both_goals(arena, sketch.board, most[set]);
            }
        }
    }
}

static uint32_t random_side(struct random *random)
{
    if (random_below(random, 3) == 0)
        return 32 * random_between(random, 1, 3) + random_below(random, 3) - 1;
    return random_between(random, 1, random_below(random, 2) ? 200 : 70);
}

static struct board random_board(struct arena *arena, struct random *random)
{
    const uint32_t rows = random_side(random);
    const uint32_t columns = random_side(random);
    return draw_mixed(arena, rows, columns, random).board;
}

static void boards_across_block_borders_agree_with_dinic(void **state)
{
    struct arena *const arena = *state;
    struct random random = {2446};
    for (unsigned round = sanitized() ? 300 : 3000; round > 0; round--) {
        arena_rewind(arena, 0);
        const struct board board = random_board(arena, &random);
        const uint64_t dominoes = dinic_dominoes(&board, arena);
        assert_both_goals(arena, board, dominoes);
    }
}

static struct board random_strip(struct arena *arena, struct random *random)
{
    const uint32_t width = random_between(random, 1, random_below(random, 4) ? 17 : 2);
    const uint32_t length = random_between(random, 250, random_below(random, 4) ? 600 : 5000);
    const uint32_t percent = random_below(random, random_below(random, 2) ? 30 : 3);
    struct sketch sketch = random_below(random, 2)
                               ? draw_dilute(arena, width, length, percent, random)
                               : draw_porous(arena, width, length, percent, 40, random);
    /* Two holes far apart need a path through many pieces of the folded board. */
    for (uint32_t holes = random_below(random, 3); holes > 0; holes--)
        sketch_punch(&sketch, sketch_whole(&sketch), holes % 2, 1, random);
    return random_below(random, 2) ? sketch.board : sketch_turned(arena, &sketch).board;
}

static void long_narrow_boards_agree_with_dinic(void **state)
{
    struct arena *const arena = *state;
    struct random random = {3020};
    for (unsigned round = sanitized() ? 200 : 1500; round > 0; round--) {
        arena_rewind(arena, 0);
        struct board board = random_strip(arena, &random);
        if (round % 8 == 0)
            board.wrap = (board.columns % 2 ? 0 : WRAP_LEFT_RIGHT & round / 8) |
                         (board.rows % 2 ? 0 : WRAP_TOP_BOTTOM & round / 8);
        assert_both_goals(arena, board, dinic_dominoes(&board, arena));
    }
}

/* Each set of cells of a 2 x 7 board, across the end of a word of a long one. */
static void all_stretches_of_two_rows_agree_with_brute_force(void **state)
{
    const uint32_t columns = 7;
    const uint8_t *const most = brute_force(*state, 2, columns);
    struct sketch sketch = sketch_blocked(*state, 2, NARROW_LEAST_LENGTH);
    for (uint32_t set = 0; set < 1U << 2 * columns; set++) {
        for (uint32_t cell = 0; cell < 2 * columns; cell++)
            sketch_put(&sketch, cell / columns, 60 + cell % columns, set >> cell & 1);
        assert_both_goals(*state, sketch.board, most[set]);
    }
}

/* The cells that alternating paths reach are the same for all maximum matchings. */
static void a_narrow_board_has_the_obstacle_that_it_has_beside_empty_rows(void **state)
{
    struct random random = {1967};
    unsigned compared = 0;
    for (unsigned round = 0; round < 200; round++) {
        arena_rewind(*state, 0);
        const struct sketch strip = draw_strip(*state, 1 + round % 4, 2000, false, &random);
        struct sketch wide = sketch_blocked(*state, NARROW_MOST_WIDTH + 1, strip.board.columns);
        memcpy(wide.cells, strip.cells, strip.board.rows * strip.board.stride * sizeof(uint64_t));
        const struct tally a = result_solved(*state, strip.board, GOAL_MAXIMUM).tally;
        const struct tally b = result_solved(*state, wide.board, GOAL_MAXIMUM).tally;
        if ((a.obstacle_row + a.obstacle_column + b.obstacle_row + b.obstacle_column) % 2 == 0) {
            assert_int_equal(a.obstacle_cells, b.obstacle_cells);
            compared++;
        }
    }
    assert_true(compared >= 50);
}

static void a_narrow_board_takes_memory_by_its_cells(void **state)
{
    struct random random = {5};
    for (uint32_t strip = 0; strip < 2 * 16; strip++) {
        arena_rewind(*state, 0);
        const struct board board =
            draw_strip(*state, 1 + strip / 2, 100000, strip % 2, &random).board;
        const size_t before = arena_mark(*state);
        (void)result_solved(*state, board, GOAL_MAXIMUM);
        const size_t proof = 3 * (size_t)board.rows * board.stride * sizeof(uint64_t);
        assert_in_range(arena_mark(*state) - before, 0, proof + 2 * board_cells(&board));
    }
}

static void every_family_agrees_with_dinic(void **state)
{
    struct arena *const arena = *state;
    for (const struct family *const *list = family_lists; *list; list++) {
        for (const struct family *family = *list; family->name; family++) {
            arena_rewind(arena, 0);
            const struct board board = family_board(family, arena, 130, 7);
            assert_both_goals(arena, board, dinic_dominoes(&board, arena));
        }
    }
}

static void the_longest_sides_are_solved(void **state)
{
    struct arena *const arena = *state;
    for (unsigned turned = 0; turned < 2; turned++) {
        arena_rewind(arena, 0);
        struct sketch sketch =
            sketch_free(arena, turned ? BOARD_MAX_SIDE : 1, turned ? 1 : BOARD_MAX_SIDE);
        sketch_put(&sketch, turned ? 5 : 0, turned ? 0 : 5, false);
        sketch_put(&sketch, turned ? 1000 : 0, turned ? 0 : 1000, false);
        assert_both_goals(arena, sketch.board, 2 + 497 + (BOARD_MAX_SIDE - 1001) / 2);
    }
}

/* Cells that are left behind by the search still count as neighbours. */
static void an_obstacle_counts_every_neighbour(void **state)
{
    struct sketch sketch = sketch_free(*state, 2, 3);
    sketch_put(&sketch, 0, 0, false);
    const struct tally tally = result_solved(*state, sketch.board, GOAL_MAXIMUM).tally;
    assert_int_equal(tally.dominoes, 2);
    assert_int_equal(tally.obstacle_cells, tally.obstacle_neighbours + 1);
}

static void assert_obstacle(struct arena *arena, struct board board, uint64_t cells,
                            uint64_t neighbours, uint32_t row, uint32_t column)
{
    const struct tally tally = result_solved(arena, board, GOAL_DECIDE).tally;
    assert_int_equal(tally.obstacle_cells, cells);
    assert_int_equal(tally.obstacle_neighbours, neighbours);
    assert_int_equal(tally.obstacle_row, row);
    assert_int_equal(tally.obstacle_column, column);
}

static void a_walled_in_cell_is_the_obstacle(void **state)
{
    for (uint32_t column = 62; column <= 65; column++) {
        struct sketch sketch = sketch_free(*state, 100, 130);
        sketch_fill(&sketch, (struct area){69, column - 1, 3, 3}, false);
        sketch_put(&sketch, 70, column, true);
        assert_obstacle(*state, sketch.board, 1, 0, 70, column);
    }
}

static void a_small_obstacle_is_found_on_any_size_of_board(void **state)
{
    static const uint32_t sides[] = {20, 70, 1100};
    for (size_t index = 0; index < sizeof sides / sizeof *sides; index++) {
        const uint32_t side = sides[index];
        const uint32_t middle = side - 6; /* on a block's edge at 70 */
        struct sketch sketch = sketch_free(*state, side, side);
        sketch_fill(&sketch, (struct area){middle - 1, middle - 2, 3, 5}, false);
        sketch_fill(&sketch, (struct area){middle, middle - 1, 1, 3}, true);
        sketch_put(&sketch, middle + 1, middle, true);
        assert_obstacle(*state, sketch.board, 2, 1, middle, middle - 1);
    }
}

static void the_mutilated_chessboard_fails_by_a_whole_colour(void **state)
{
    static const uint32_t sides[] = {8, 100, 1100};
    for (size_t index = 0; index < sizeof sides / sizeof *sides; index++) {
        const uint32_t side = sides[index];
        struct sketch sketch = sketch_free(*state, side, side);
        sketch_put(&sketch, 0, 0, false);
        sketch_put(&sketch, side - 1, side - 1, false);
        assert_obstacle(*state, sketch.board, side * side / 2, side * side / 2 - 2, 0, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_boards_of_up_to_20_cells_agree_with_brute_force),
        cmocka_unit_test(boards_across_block_borders_agree_with_dinic),
        cmocka_unit_test(long_narrow_boards_agree_with_dinic),
        cmocka_unit_test(all_stretches_of_two_rows_agree_with_brute_force),
        cmocka_unit_test(a_narrow_board_has_the_obstacle_that_it_has_beside_empty_rows),
        cmocka_unit_test(a_narrow_board_takes_memory_by_its_cells),
        cmocka_unit_test(every_family_agrees_with_dinic),
        cmocka_unit_test(the_longest_sides_are_solved),
        cmocka_unit_test(an_obstacle_counts_every_neighbour),
        cmocka_unit_test(a_walled_in_cell_is_the_obstacle),
        cmocka_unit_test(a_small_obstacle_is_found_on_any_size_of_board),
        cmocka_unit_test(the_mutilated_chessboard_fails_by_a_whole_colour),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
