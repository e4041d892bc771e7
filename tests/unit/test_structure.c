/* The finder and the checker of structures, each against references that know nothing of them. */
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
    if (board.wrap == WRAP_NONE)
        return result_solved(arena, board, GOAL_MAXIMUM);
    return result_checked((struct solution){.board = board, .proof = plain_proof(&board, arena)});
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

static void assert_agrees_with_plain(struct arena *arena, struct board board)
{
    assert_structure(arena, tiled(arena, board), plain_structure(&board, arena), ISA_BASELINE);
}

static void boards_across_block_borders_agree_with_the_plain_reference(void **state)
{
    struct random random = {1211};
    for (unsigned round = sanitized() ? 200 : 2500; round > 0; round--) {
        arena_rewind(*state, 0);
        assert_agrees_with_plain(*state, random_board(*state, &random));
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boards_across_block_borders_agree_with_the_plain_reference),
        cmocka_unit_test(every_family_agrees_with_the_plain_reference),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
