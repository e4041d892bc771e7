/* The finder and the checker of structures, each against references that know nothing of them. */
#include <stdio.h>
#include <sys/param.h>

#include "core/structure/structure.h"
#include "tests/support/backwards_host.h"
#include "tests/support/families.h"
#include "tests/support/plain.h"
#include "tests/support/process.h"
#include "tests/support/results.h"

static size_t bitmap_bytes(const struct board *board)
{
    return board->rows * board->stride * sizeof(uint64_t);
}

static struct solution tiled(struct arena *arena, struct board board)
{
    return result_solved(arena, board, GOAL_MAXIMUM);
}

static void assert_same_regions(const struct tally *found, const struct tally *expected)
{
    assert_int_equal(found->region_count, expected->region_count);
    for (size_t index = 0; index < expected->region_count; index++) {
        const struct region *const a = &found->regions[index];
        const struct region *const b = &expected->regions[index];
        assert_true(a->cells == b->cells && a->uncovered == b->uncovered && a->row == b->row &&
                    a->column == b->column && a->colour == b->colour);
    }
}

/* From `first_isa` up, the finder gives `expected`. The checker accepts it and gives its numbers.
 */
static struct tally assert_structure(struct arena *arena, struct solution result,
                                     struct structure expected, enum isa first_isa)
{
    const struct board *const board = &result.board;
    for (enum isa isa = first_isa; isa <= isa_best(); isa++) {
        struct structure found;
        assert_int_equal(find_structure(board, &result.proof.tiling, isa, NULL, arena, &found),
                         STATUS_OK);
        if (memcmp(found.loose, expected.loose, bitmap_bytes(board)) != 0 ||
            memcmp(found.forced, expected.forced, bitmap_bytes(board)) != 0)
            fail_msg("%s is wrong on %u x %u cells, wrap %d", isa_name(isa), board->rows,
                     board->columns, board->wrap);
    }
    result.proof.structure = expected;
    struct fault fault;
    if (check_structure(board, &result.proof, NULL, arena, &result.tally, &fault) != STATUS_OK)
        fail_msg("%s, on %u x %u cells, wrap %d", fault.reason, board->rows, board->columns,
                 board->wrap);
    const struct tally plain = plain_tally(board, &expected, arena);
    assert_int_equal(result.tally.forced, plain.forced);
    assert_int_equal(result.tally.loose, plain.loose);
    assert_same_regions(&result.tally, &plain);
    return result.tally;
}

static uint32_t random_side(struct random *random, bool even)
{
    const uint32_t kind = random_below(random, 4);
    const uint32_t side = kind == 0
                              ? 64 * random_between(random, 1, 2) - 2 + random_below(random, 5)
                          : kind == 1 ? random_between(random, 1, 140)
                                      : random_between(random, 1, 36);
    return even ? side + side % 2 : side;
}

static struct board random_board(struct arena *arena, struct random *random)
{
    const enum wrap wrap = random_below(random, 2) ? WRAP_NONE : random_between(random, 1, 3);
    const uint32_t rows = random_side(random, wrap & WRAP_TOP_BOTTOM);
    const uint32_t columns = random_side(random, wrap & WRAP_LEFT_RIGHT);
    const uint32_t percent = random_below(random, random_below(random, 2) ? 45 : 8);
    struct sketch sketch = random_below(random, 2)
                               ? draw_dilute(arena, rows, columns, percent, random)
                               : draw_porous(arena, rows, columns, percent, 20, random);
    for (uint32_t walls = random_below(random, 3); walls > 0; walls--) {
        struct area wall = {random_below(random, rows), random_below(random, columns), 2, 2};
        *(random_below(random, 2) ? &wall.rows : &wall.columns) = random_between(random, 1, 150);
        sketch_fill(&sketch, wall, false);
    }
    sketch.board.wrap = wrap;
    return sketch.board;
}

/* From two tilings, since the structure must not depend on which one it is found from. */
static void assert_agrees_with_plain(struct arena *arena, struct board board)
{
    const struct structure expected = plain_structure(&board, arena);
    const struct solution other = {.board = board, .proof = plain_proof(&board, arena)};
    assert_structure(arena, tiled(arena, board), expected, ISA_BASELINE);
    assert_structure(arena, result_checked(other), expected, ISA_BASELINE);
}

static void boards_across_block_borders_agree_with_the_plain_reference(void **state)
{
    struct random random = {1211};
    for (unsigned round = sanitized() ? 200 : 2000; round > 0; round--) {
        arena_rewind(*state, 0);
        assert_agrees_with_plain(*state, random_board(*state, &random));
    }
}

/* Doors in a maze's walls and edges make loops, around which a one-way corridor can lead back. */
static void mazes_with_loops_agree_with_the_plain_reference(void **state)
{
    struct random random = {77};
    for (unsigned round = sanitized() ? 60 : 600; round > 0; round--) {
        arena_rewind(*state, 0);
        const uint32_t side = 2 * random_between(&random, 16, 40);
        struct sketch maze = family_named("maze")->draw(*state, side, &random);
        for (uint32_t doors = random_below(&random, 12); doors > 0; doors--) {
            const uint32_t wall = 3 * random_below(&random, side / 3) + 2;
            const uint32_t room = 3 * random_below(&random, side / 3);
            sketch_fill(&maze,
                        doors % 2 ? (struct area){wall, room, 1, 2}
                                  : (struct area){room, wall, 2, 1},
                        true);
        }
        const uint32_t pairs = random_below(&random, 3);
        sketch_punch(&maze, sketch_whole(&maze), BLACK, pairs, &random);
        sketch_punch(&maze, sketch_whole(&maze), WHITE, pairs, &random);
        maze.board.wrap = round % 2 ? WRAP_NONE : random_below(&random, 4);
        assert_agrees_with_plain(*state, maze.board);
    }
}

/* Dominoes laid like bricks in a corridor of two rows can all be passed in one direction only. They
 * are forced unless the corridor is a ring. */
static void a_one_way_corridor_that_leads_back_forces_nothing(void **state)
{
    for (uint32_t columns = 60; columns <= 132; columns += 2) {
        arena_rewind(*state, 0);
        struct solution ring = {.board = sketch_free(*state, 2, columns).board};
        struct sketch right = sketch_blocked(*state, 2, columns);
        for (uint32_t column = 0; column < columns; column++)
            sketch_put(&right, column % 2, column, true);
        const uint64_t *const none = sketch_blocked(*state, 2, columns).cells;
        ring.board.wrap = WRAP_LEFT_RIGHT;
        ring.proof = (struct proof){.tileable = true, .tiling = {right.cells, none}};
        assert_structure(*state, result_checked(ring), (struct structure){none, none},
                         ISA_BASELINE);
    }
}

static void every_family_agrees_with_the_plain_reference(void **state)
{
    const struct family *const lists[] = {large_families, hostile_families};
    for (size_t list = 0; list < 2; list++) {
        for (const struct family *family = lists[list]; family->name; family++) {
            arena_rewind(*state, 0);
            struct board board = family_board(family, *state, 130, 7);
            assert_agrees_with_plain(*state, board);
            board.wrap = (board.rows % 2 ? WRAP_NONE : WRAP_TOP_BOTTOM) |
                         (board.columns % 2 ? WRAP_NONE : WRAP_LEFT_RIGHT);
            assert_agrees_with_plain(*state, board);
        }
    }
}

static struct solution analysed(struct arena *arena, struct board board)
{
    struct solution result = tiled(arena, board);
    result.proof.structure = plain_structure(&board, arena);
    result.tally = assert_structure(arena, result, result.proof.structure, ISA_BASELINE);
    return result;
}

static struct board drawn(struct arena *arena, const char *drawing, enum wrap wrap)
{
    struct board board = result_drawn(arena, drawing, NULL).board;
    board.wrap = wrap;
    return board;
}

static void a_board_with_each_kind_of_cell_has_its_numbers(void **state)
{
    const struct tally tally =
        analysed(*state, drawn(*state, ".##...#../..#.#..../.##..##..", WRAP_NONE)).tally;
    assert_false(tally.unique);
    assert_int_equal(tally.forced, 4);
    assert_int_equal(tally.loose, 3);
    assert_same_regions(
        &tally, &(struct tally){.region_count = 1, .regions = &(struct region){4, 2, 0, 0, BLACK}});
}

static void regions_of_the_two_colours_stay_apart_where_they_touch(void **state)
{
    const struct tally tally = analysed(*state, drawn(*state, "#.##/..../##.#", WRAP_NONE)).tally;
    assert_same_regions(&tally, &(struct tally){.region_count = 2,
                                                .regions = (struct region[]){{3, 1, 0, 1, WHITE},
                                                                             {3, 1, 1, 2, BLACK}}});
}

static void a_region_goes_on_across_a_seam(void **state)
{
    const struct tally tally = analysed(*state, drawn(*state, ".###..", WRAP_LEFT_RIGHT)).tally;
    assert_same_regions(
        &tally, &(struct tally){.region_count = 1, .regions = &(struct region){3, 1, 0, 0, BLACK}});
}

static void a_ring_has_two_tilings_and_a_wrapped_pair_has_one(void **state)
{
    assert_true(analysed(*state, drawn(*state, "....", WRAP_NONE)).tally.unique);
    assert_false(analysed(*state, drawn(*state, "....", WRAP_LEFT_RIGHT)).tally.unique);
    assert_true(analysed(*state, drawn(*state, "..", WRAP_LEFT_RIGHT)).tally.unique);
}

/* One path or cycle through a million cells, which no recursion would survive. */
static void the_longest_sides_have_their_structure(void **state)
{
    for (unsigned kind = 0; kind < 4; kind++) {
        arena_rewind(*state, 0);
        const bool turned = kind % 2;
        const bool ring = kind / 2;
        struct sketch sketch =
            sketch_free(*state, turned ? BOARD_MAX_SIDE : 1, turned ? 1 : BOARD_MAX_SIDE);
        struct solution result = tiled(*state, sketch.board);
        if (ring)
            result.board.wrap = turned ? WRAP_TOP_BOTTOM : WRAP_LEFT_RIGHT;
        const uint64_t *const none = must_alloc(*state, bitmap_bytes(&sketch.board), 1);
        const struct structure expected = {ring ? none : sketch.cells, none};
        assert_int_equal(assert_structure(*state, result, expected, isa_best()).unique, !ring);
    }
}

static void assert_rejected(struct arena *arena, struct solution result, const char *flaw,
                            size_t row, size_t column)
{
    const size_t mark = arena_mark(arena);
    struct fault fault;
    assert_int_equal(
        check_structure(&result.board, &result.proof, NULL, arena, &result.tally, &fault),
        STATUS_BAD_PROOF);
    char expected[FAULT_REASON_SIZE];
    (void)snprintf(expected, sizeof expected, "%s at row %zu, column %zu", flaw, row + 1,
                   column + 1);
    assert_string_equal(fault.reason, expected);
    assert_int_equal(arena_mark(arena), mark);
}

static void flip(const struct board *board, uint64_t *bitmap, size_t row, size_t column)
{
    bitmap[row * board->stride + column / 64] ^= UINT64_C(1) << column % 64;
}

/* Flips the cell in each bitmap, and then with each later neighbour in that of forced dominoes. */
static void assert_damage_rejected(struct arena *arena, struct solution result, size_t row,
                                   size_t column)
{
    static const char *const loose_flaws[] = {"a cell is marked as loose but is not",
                                              "a loose cell is not marked"};
    static const char *const forced_flaws[] = {"a domino is marked as forced but is not",
                                               "a forced domino is not marked"};
    const struct board *const board = &result.board;
    const struct structure sound = result.proof.structure;
    const size_t mark = arena_mark(arena);
    uint64_t *const copy = must_alloc(arena, bitmap_bytes(board), 1);

    flip(board, memcpy(copy, sound.loose, bitmap_bytes(board)), row, column);
    result.proof.structure = (struct structure){sound.forced, copy};
    assert_rejected(arena, result, loose_flaws[bitmap_get(sound.loose, board->stride, row, column)],
                    row, column);

    const char *const flaw = forced_flaws[bitmap_get(sound.forced, board->stride, row, column)];
    flip(board, memcpy(copy, sound.forced, bitmap_bytes(board)), row, column);
    result.proof.structure = (struct structure){copy, sound.loose};
    assert_rejected(arena, result, flaw, row, column);

    const uint32_t cell = (uint32_t)(row * board->columns + column);
    uint32_t around[4];
    for (size_t way = column < board->columns ? plain_neighbours(board, cell, around) : 0;
         way-- > 0;) {
        if (around[way] < cell)
            continue;
        flip(board, copy, around[way] / board->columns, around[way] % board->columns);
        assert_rejected(arena, result, flaw, row, column);
        flip(board, copy, around[way] / board->columns, around[way] % board->columns);
    }
    arena_rewind(arena, mark);
}

static void every_damaged_bit_and_domino_is_rejected_with_its_place(void **state)
{
    static const uint32_t widths[] = {2, 6, 12, 64, 70};
    struct random random = {515};
    for (size_t round = sanitized() ? 10 : 60; round > 0; round--) {
        arena_rewind(*state, 0);
        const uint32_t rows = 2 * random_between(&random, 1, 5);
        struct board board =
            round % 3 ? draw_dilute(*state, rows, widths[round % 5], 20, &random).board
                      : draw_porous(*state, rows, widths[round % 5], 20, 9, &random).board;
        board.wrap = round % 4;
        const struct solution sound = analysed(*state, board);
        for (size_t row = 0; row < rows; row++)
            for (size_t column = 0; column < MIN(board.columns + 2, board.stride * 64); column++)
                assert_damage_rejected(*state, sound, row, column);
    }
}

static void a_structure_with_a_part_missing_is_rejected(void **state)
{
    const struct solution sound = analysed(*state, drawn(*state, "...", WRAP_NONE));
    struct solution damaged[] = {sound, sound, sound};
    damaged[0].proof.tiling = (struct tiling){0};
    damaged[1].proof.structure.forced = NULL;
    damaged[2].proof.structure.loose = NULL;
    for (struct solution *result = damaged; result < damaged + 3; result++) {
        struct fault fault;
        assert_int_equal(
            check_structure(&result->board, &result->proof, NULL, *state, &result->tally, &fault),
            STATUS_BAD_PROOF);
    }
}

/* Finds and checks. A failure must leave the arena as it was. */
static enum status analyse(struct solution *result, const struct host *host, struct arena *arena)
{
    size_t mark = arena_mark(arena);
    enum status status = find_structure(&result->board, &result->proof.tiling, isa_best(), host,
                                        arena, &result->proof.structure);
    if (status == STATUS_OK) {
        assert_true(arena_mark(arena) - mark <
                    2 * (bitmap_bytes(&result->board) + ARENA_ALIGNMENT));
        mark = arena_mark(arena);
        struct fault fault;
        status =
            check_structure(&result->board, &result->proof, host, arena, &result->tally, &fault);
    }
    const size_t kept = status == STATUS_OK
                            ? result->tally.region_count * sizeof(struct region) + ARENA_ALIGNMENT
                            : 0;
    assert_true(arena_mark(arena) - mark <= kept);
    return status;
}

/* Large enough to be shared out, with regions, large components and small ones. */
static struct solution large_result(struct arena *arena)
{
    return tiled(arena, family_board(family_named("dilute15"), arena, 1100, 3));
}

static void assert_same_structure(const struct solution *a, const struct solution *b)
{
    assert_memory_equal(a->proof.structure.forced, b->proof.structure.forced,
                        bitmap_bytes(&a->board));
    assert_memory_equal(a->proof.structure.loose, b->proof.structure.loose,
                        bitmap_bytes(&a->board));
    assert_true(a->tally.forced == b->tally.forced && a->tally.loose == b->tally.loose);
    assert_same_regions(&a->tally, &b->tally);
}

static void a_run_is_cancelled_or_gives_the_same_in_any_order_of_tasks(void **state)
{
    arena_rewind(*state, 0);
    struct solution expected = large_result(*state);
    assert_int_equal(analyse(&expected, NULL, *state), STATUS_OK);
    const size_t mark = arena_mark(*state);
    for (uint64_t polls = 0;; polls += sanitized() ? 5 : 1) {
        arena_rewind(*state, mark);
        struct backwards backwards = {.polls_left = polls};
        const struct host host = backwards_host(&backwards);
        struct solution result = expected;
        const enum status status = analyse(&result, &host, *state);
        if (status == STATUS_OK) {
            assert_same_structure(&result, &expected);
            assert_true(polls > 40 && backwards.tasks >= 6);
            return;
        }
        assert_int_equal(status, STATUS_CANCELLED);
    }
}

static void a_full_arena_is_a_clean_failure_at_each_allocation(void **state)
{
    arena_rewind(*state, 0);
    struct random random = {4};
    const struct solution expected =
        analysed(*state, draw_dilute(*state, 40, 70, 25, &random).board);
    struct arena small;
    assert_true(arena_open(&small, 1, NULL));
    /* The checker alone as well, since the finder may need more than it does. */
    for (int check_only = 0; check_only < 2; check_only++) {
        enum status status = STATUS_NO_MEMORY;
        for (size_t room = 0; status == STATUS_NO_MEMORY; room += ARENA_ALIGNMENT) {
            arena_rewind(&small, 0);
            must_alloc(&small, small.reserved - room, 1);
            struct solution result = expected;
            struct fault fault;
            status = check_only ? check_structure(&result.board, &result.proof, NULL, &small,
                                                  &result.tally, &fault)
                                : analyse(&result, NULL, &small);
            if (status == STATUS_OK)
                assert_same_structure(&result, &expected);
            assert_true(room > 0 || status == STATUS_NO_MEMORY);
        }
        assert_int_equal(status, STATUS_OK);
    }
    arena_close(&small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boards_across_block_borders_agree_with_the_plain_reference),
        cmocka_unit_test(mazes_with_loops_agree_with_the_plain_reference),
        cmocka_unit_test(a_one_way_corridor_that_leads_back_forces_nothing),
        cmocka_unit_test(every_family_agrees_with_the_plain_reference),
        cmocka_unit_test(a_board_with_each_kind_of_cell_has_its_numbers),
        cmocka_unit_test(regions_of_the_two_colours_stay_apart_where_they_touch),
        cmocka_unit_test(a_region_goes_on_across_a_seam),
        cmocka_unit_test(a_ring_has_two_tilings_and_a_wrapped_pair_has_one),
        cmocka_unit_test(the_longest_sides_have_their_structure),
        cmocka_unit_test(every_damaged_bit_and_domino_is_rejected_with_its_place),
        cmocka_unit_test(a_structure_with_a_part_missing_is_rejected),
        cmocka_unit_test(a_run_is_cancelled_or_gives_the_same_in_any_order_of_tasks),
        cmocka_unit_test(a_full_arena_is_a_clean_failure_at_each_allocation),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
