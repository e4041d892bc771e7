#include "core/check/check.h"
#include "tests/support/backwards_host.h"
#include "tests/support/families.h"
#include "tests/support/plain.h"
#include "tests/support/results.h"
#include "tests/support/testing.h"

static void assert_rejected(struct solution result, const char *reason)
{
    struct fault fault;
    assert_int_equal(check_proof(&result.board, &result.proof, NULL, &result.tally, &fault),
                     STATUS_BAD_PROOF);
    assert_string_equal(fault.reason, reason);
}

/* A copy of `*bitmap` takes its place, with one bit flipped. */
static void flip(struct arena *arena, const uint64_t **bitmap, size_t words, size_t bit)
{
    uint64_t *copy = memcpy(must_alloc(arena, words, sizeof *copy), *bitmap, words * sizeof *copy);
    copy[bit / 64] ^= UINT64_C(1) << bit % 64;
    *bitmap = copy;
}

static void each_kind_of_proof_is_accepted_and_counted(void **state)
{
    struct tally yes = result_checked(result_drawn(*state, "v#v/^v^/v^#/^><", NULL)).tally;
    assert_int_equal(yes.cells[BLACK], 5);
    assert_int_equal(yes.cells[WHITE], 5);
    assert_int_equal(yes.dominoes, 5);
    assert_int_equal(yes.obstacle_cells, 0);

    struct tally no = result_checked(result_drawn(*state, NULL, ".##*/...o/.##*")).tally;
    assert_int_equal(no.dominoes, 0);
    assert_int_equal(no.obstacle_cells, 2);
    assert_int_equal(no.obstacle_neighbours, 1);
    assert_int_equal(no.obstacle_row, 0);
    assert_int_equal(no.obstacle_column, 3);

    struct tally most = result_checked(result_drawn(*state, "><.", "*o*")).tally;
    assert_int_equal(most.cells[BLACK], 2);
    assert_int_equal(most.cells[WHITE], 1);
    assert_int_equal(most.dominoes, 1);

    assert_int_equal(result_checked(result_drawn(*state, "##/##", NULL)).tally.dominoes, 0);
}

static void each_flaw_is_rejected_by_name(void **state)
{
    static const struct {
        const char *tiling;
        const char *obstacle;
        const char *reason;
    } cases[] = {
        {"></..", NULL, "the tiling leaves a cell uncovered at row 2, column 1"},
        {">#", NULL, "a domino lies on a hole or off the board at row 1, column 2"},
        {"v/#", NULL, "a domino lies on a hole or off the board at row 2, column 1"},
        {"><>", NULL, "a domino lies on a hole or off the board at row 1, column 4"},
        {"><v", NULL, "a domino lies on a hole or off the board at row 1, column 3"},
        {">><", NULL, "two dominoes overlap at row 1, column 2"},
        {"v/v/^", NULL, "two dominoes overlap at row 2, column 1"},
        {">v/#^", NULL, "two dominoes overlap at row 1, column 2"},
        {"v#/><", NULL, "two dominoes overlap at row 2, column 1"},
        {"#v/><", NULL, "two dominoes overlap at row 2, column 2"},
        {NULL, "..", "the obstacle needs fewer neighbours than cells, but has 0 for 0"},
        {NULL, "*o/o*", "the obstacle needs fewer neighbours than cells, but has 2 for 2"},
        {NULL, "*##*", "the obstacle has cells of both colours"},
        {"...", "*o*",
         "the tiling is not shown to be maximum: its count is 0, and the obstacle allows 1"},
        {".#.", "*#.",
         "the tiling is not shown to be maximum: its count is 0, and the obstacle allows 1"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++)
        assert_rejected(result_drawn(*state, cases[index].tiling, cases[index].obstacle),
                        cases[index].reason);
}

static void flaws_that_no_drawing_can_show_are_rejected(void **state)
{
    struct solution result = result_drawn(*state, NULL, "*##");
    flip(*state, &result.proof.obstacle.cells, 1, 2);
    assert_rejected(result, "the obstacle lies on a hole or off the board at row 1, column 3");

    result = result_drawn(*state, "></^#", NULL);
    flip(*state, &result.proof.tiling.down, 2, 0);
    assert_rejected(result, "two dominoes overlap at row 1, column 1");

    /* The other half would be bit 64, which no word holds. */
    result = result_drawn(*state,
                          "###############################################################>", NULL);
    assert_rejected(result, "a domino lies on a hole or off the board at row 1, column 64");
}

static void proof_with_the_wrong_parts_is_rejected(void **state)
{
    struct solution result = result_drawn(*state, "><", NULL);
    result.proof.tileable = false;
    assert_rejected(result, "a NO needs an obstacle");
    result.proof.tiling.down = NULL;
    assert_rejected(result, "half of the tiling is missing");
    result.proof = (struct proof){.tileable = true};
    assert_rejected(result, "a YES needs a tiling");

    result = result_drawn(*state, "><.", "*o*");
    result.proof.tileable = true;
    assert_rejected(result, "a YES cannot have an obstacle");
    result.proof.tileable = false;
    result.proof.obstacle.top = UINT32_MAX;
    assert_rejected(result, "the obstacle reaches below the board");
}

/* The rules once more, a cell at a time. Rows and columns may lie one step outside the bitmaps. */

static bool bit_at(const struct board *board, const uint64_t *bitmap, size_t rows, size_t row,
                   size_t column)
{
    return bitmap && row < rows && column < board->stride * 64 &&
           bitmap_get(bitmap, board->stride, row, column);
}

static bool in_obstacle(const struct solution *result, size_t row, size_t column)
{
    const struct obstacle *obstacle = &result->proof.obstacle;
    return bit_at(&result->board, obstacle->cells, obstacle->rows, row - obstacle->top, column);
}

/* The row or column that is `step` from `index`, on a side of that length. */
static size_t stepped(size_t index, int step, size_t length, bool joined)
{
    return joined && index < length ? (index + length + (size_t)step) % length
                                    : index + (size_t)step;
}

static bool slowly_accepts(const struct solution *result)
{
    const struct board *board = &result->board;
    const struct tiling *tiling = &result->proof.tiling;
    const bool rows_join = board_joins_rows(board);
    const bool columns_join = board_joins_columns(board);
    int cells[2] = {0};
    int members[2] = {0};
    int neighbours = 0;
    int covered = 0;
    for (size_t row = 0; row <= board->rows - rows_join; row++) {
        const size_t above = stepped(row, -1, board->rows, rows_join);
        const size_t below = stepped(row, 1, board->rows, rows_join);
        for (size_t column = 0; column <= board->stride * 64; column++) {
            const size_t left = columns_join && column == board->columns
                                    ? SIZE_MAX
                                    : stepped(column, -1, board->columns, columns_join);
            const size_t right = stepped(column, 1, board->columns, columns_join);
            bool free = bit_at(board, board->free, board->rows, row, column);
            int halves = bit_at(board, tiling->right, board->rows, row, column) +
                         bit_at(board, tiling->right, board->rows, row, left) +
                         bit_at(board, tiling->down, board->rows, row, column) +
                         bit_at(board, tiling->down, board->rows, above, column);
            if (halves > free || in_obstacle(result, row, column) > free)
                return false;
            covered += halves;
            cells[(row + column) % 2] += free;
            members[(row + column) % 2] += in_obstacle(result, row, column);
            neighbours +=
                free && (in_obstacle(result, above, column) || in_obstacle(result, below, column) ||
                         in_obstacle(result, row, left) || in_obstacle(result, row, right));
        }
    }
    if (result->proof.tileable)
        return covered == cells[BLACK] + cells[WHITE];
    int colour = members[WHITE] > 0;
    return members[!colour] == 0 && members[colour] > neighbours &&
           (!tiling->right || covered / 2 == cells[colour] - members[colour] + neighbours);
}

static void damage(struct arena *arena, struct solution *result, struct random *random)
{
    const struct board *board = &result->board;
    struct proof *proof = &result->proof;
    const uint64_t **bitmap = random_below(random, 2) ? &proof->tiling.right : &proof->tiling.down;
    uint32_t rows = board->rows;
    if (!*bitmap || (proof->obstacle.cells && random_below(random, 2))) {
        bitmap = &proof->obstacle.cells;
        rows = proof->obstacle.rows;
    }
    uint32_t width = (uint32_t)board->stride * 64;
    uint32_t column = random_below(random, board->columns + 2) % width;
    flip(arena, bitmap, rows * board->stride, (size_t)random_below(random, rows) * width + column);
}

/* Counts the damaged copies of a sound proof by whether they are accepted. */
static void judge_damaged(struct arena *arena, struct solution sound, struct random *random,
                          int outcomes[2])
{
    assert_true(slowly_accepts(&sound));
    for (int attempt = 0; attempt < 20; attempt++) {
        struct solution result = sound;
        for (int flips = 0; flips <= attempt % 2; flips++)
            damage(arena, &result, random);
        struct fault fault;
        bool accepted =
            check_proof(&result.board, &result.proof, NULL, &result.tally, &fault) == STATUS_OK;
        assert_int_equal(accepted, slowly_accepts(&result));
        outcomes[accepted]++;
    }
}

static void damaged_proofs_are_judged_as_the_rules_say(void **state)
{
    struct random random = {1};
    int outcomes[2] = {0};
    for (int round = 0; round < 600; round++) {
        arena_reset(*state);
        judge_damaged(*state, result_random(*state, 6, round % 2 ? 6 : 135, &random), &random,
                      outcomes);
    }
    assert_true(outcomes[false] > 10000 && outcomes[true] > 100);
}

static void damaged_proofs_on_wrapped_boards_are_judged_as_the_rules_say(void **state)
{
    static const uint32_t widths[] = {2, 4, 6, 8, 62, 64, 66, 128, 130};
    struct random random = {2};
    int outcomes[2] = {0};
    for (size_t round = 0; round < 900; round++) {
        arena_reset(*state);
        struct board board = draw_dilute(*state, 2 * random_between(&random, 1, 4),
                                         widths[round % 9], round % 2 ? 4 : 30, &random)
                                 .board;
        board.wrap = random_between(&random, WRAP_LEFT_RIGHT, WRAP_BOTH);
        const struct solution sound = {.board = board, .proof = plain_proof(&board, *state)};
        judge_damaged(*state, result_checked(sound), &random, outcomes);
    }
    assert_true(outcomes[false] > 10000 && outcomes[true] > 100);
}

static struct solution wrapped(struct solution result, enum wrap wrap)
{
    result.board.wrap = wrap;
    return result;
}

static void dominoes_cross_only_the_edges_that_wrap(void **state)
{
    const struct solution across = result_drawn(*state, "<##>/####", NULL);
    assert_int_equal(result_checked(wrapped(across, WRAP_LEFT_RIGHT)).tally.dominoes, 1);
    assert_rejected(wrapped(across, WRAP_TOP_BOTTOM),
                    "a domino lies on a hole or off the board at row 1, column 5");

    const struct solution down = result_drawn(*state, "^#/##/##/v#", NULL);
    assert_int_equal(result_checked(wrapped(down, WRAP_TOP_BOTTOM)).tally.dominoes, 1);
    assert_rejected(wrapped(down, WRAP_LEFT_RIGHT),
                    "the tiling leaves a cell uncovered at row 1, column 1");

    /* A side of two has one way to write each domino. */
    assert_rejected(wrapped(result_drawn(*state, "<>", NULL), WRAP_LEFT_RIGHT),
                    "a domino lies on a hole or off the board at row 1, column 3");
}

static void an_obstacle_has_neighbours_across_the_seams(void **state)
{
    const char *const too_many = "the obstacle needs fewer neighbours than cells, but has 1 for 1";
    struct solution result = result_drawn(*state, NULL, "*#/##/##/.#");
    result.proof.obstacle.rows = 1;
    assert_int_equal(result_checked(wrapped(result, WRAP_LEFT_RIGHT)).tally.obstacle_cells, 1);
    assert_rejected(wrapped(result, WRAP_TOP_BOTTOM), too_many);

    result = result_drawn(*state, NULL, ".#/##/##/*#");
    result.proof.obstacle = (struct obstacle){result.proof.obstacle.cells + 3, 3, 1};
    assert_rejected(wrapped(result, WRAP_TOP_BOTTOM), too_many);

    assert_rejected(wrapped(result_drawn(*state, NULL, "*##."), WRAP_LEFT_RIGHT), too_many);
    assert_rejected(wrapped(result_drawn(*state, NULL, ".##*"), WRAP_LEFT_RIGHT), too_many);
}

static void an_odd_side_that_wraps_is_never_accepted(void **state)
{
    const char *const reason = "a side that wraps must have an even length";
    const struct solution wide = result_drawn(*state, "vvv/^^^", NULL);
    assert_rejected(wrapped(wide, WRAP_LEFT_RIGHT), reason);
    assert_int_equal(result_checked(wrapped(wide, WRAP_TOP_BOTTOM)).tally.dominoes, 3);
    assert_rejected(wrapped(result_drawn(*state, "><", NULL), WRAP_BOTH), reason);
}

/* Horizontal dominoes on a board that takes several tasks, with one cell too many in each row. */
static struct solution large_result(struct arena *arena)
{
    struct sketch board = sketch_free(arena, 30000, 257);
    struct sketch right = sketch_blocked(arena, 30000, 257);
    struct sketch obstacle = sketch_blocked(arena, 30000, 257);
    for (uint32_t row = 0; row < 30000; row++) {
        for (size_t word = 0; word < 4 && row % 2; word++)
            right.cells[row * 5 + word] = obstacle.cells[row * 5 + word] = UINT64_MAX / 3;
        sketch_put(&obstacle, row, 256, row % 2);
        sketch_fill(&board, (struct area){row, 0, row % 2 == 0, 257}, false);
    }
    return (struct solution){
        .board = board.board,
        .proof = {.tiling = {right.cells, sketch_blocked(arena, 30000, 257).cells},
                  .obstacle = {obstacle.cells, 0, 30000}},
    };
}

static void order_of_tasks_changes_neither_tally_nor_flaw(void **state)
{
    struct solution result = large_result(*state);
    struct backwards backwards = {.polls_left = UINT64_MAX};
    const struct host host = backwards_host(&backwards);
    struct fault fault;
    assert_int_equal(check_proof(&result.board, &result.proof, &host, &result.tally, &fault),
                     STATUS_OK);
    assert_true(backwards.tasks > 2);
    assert_int_equal(tally_cells(&result.tally), 15000 * 257);
    assert_int_equal(result.tally.dominoes, 15000 * 128);
    assert_int_equal(result.tally.obstacle_cells, 15000 * 129);
    assert_int_equal(result.tally.obstacle_neighbours, 15000 * 128);
    assert_int_equal(result.tally.obstacle_row, 1);

    flip(*state, &result.proof.tiling.right, 30000 * 5, 29999 * 5 * 64 + 1);
    flip(*state, &result.proof.tiling.right, 30000 * 5, 10001 * 5 * 64 + 1);
    assert_int_equal(check_proof(&result.board, &result.proof, &host, &result.tally, &fault),
                     STATUS_BAD_PROOF);
    assert_string_equal(fault.reason, "two dominoes overlap at row 10002, column 2");
}

static void large_yes_counts_each_cell_once(void **state)
{
    /* Vertical dominoes cross from one task's rows to the next's. */
    for (uint32_t columns = 1; columns < 200; columns += 130) {
        struct sketch down = sketch_blocked(*state, 99998, columns);
        for (uint32_t row = 0; row < 99998; row += 2)
            sketch_fill(&down, (struct area){row, 0, 1, columns}, true);
        const struct tiling tiling = {sketch_blocked(*state, 99998, columns).cells, down.cells};
        struct solution result = {.board = sketch_free(*state, 99998, columns).board,
                                  .proof = {.tileable = true, .tiling = tiling}};
        struct tally tally = result_checked(result).tally;
        assert_int_equal(tally.cells[BLACK], 49999 * columns);
        assert_int_equal(tally.cells[WHITE], 49999 * columns);

        sketch_put(&down, 99996, 0, false);
        assert_rejected(result, "the tiling leaves a cell uncovered at row 99997, column 1");
    }
}

static void check_that_is_cut_short_accepts_nothing(void **state)
{
    struct solution result = large_result(*state);
    for (uint64_t polls = 0; polls < 4; polls++) {
        struct backwards backwards = {.polls_left = polls};
        const struct host host = backwards_host(&backwards);
        struct fault fault;
        assert_int_equal(check_proof(&result.board, &result.proof, &host, &result.tally, &fault),
                         STATUS_CANCELLED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_proof_is_accepted_and_counted),
        cmocka_unit_test(each_flaw_is_rejected_by_name),
        cmocka_unit_test(flaws_that_no_drawing_can_show_are_rejected),
        cmocka_unit_test(proof_with_the_wrong_parts_is_rejected),
        cmocka_unit_test(damaged_proofs_are_judged_as_the_rules_say),
        cmocka_unit_test(damaged_proofs_on_wrapped_boards_are_judged_as_the_rules_say),
        cmocka_unit_test(dominoes_cross_only_the_edges_that_wrap),
        cmocka_unit_test(an_obstacle_has_neighbours_across_the_seams),
        cmocka_unit_test(an_odd_side_that_wraps_is_never_accepted),
        cmocka_unit_test(order_of_tasks_changes_neither_tally_nor_flaw),
        cmocka_unit_test(large_yes_counts_each_cell_once),
        cmocka_unit_test(check_that_is_cut_short_accepts_nothing),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
