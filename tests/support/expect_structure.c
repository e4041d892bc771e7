#include "tests/support/expect_structure.h"

#include "core/structure/structure.h"
#include "tests/support/plain.h"
#include "tests/support/sketch.h"
#include "tests/support/testing.h"

size_t board_bitmap_bytes(const struct board *board)
{
    return board->rows * board->stride * sizeof(uint64_t);
}

void assert_same_regions(const struct tally *found, const struct tally *expected)
{
    assert_int_equal(found->region_count, expected->region_count);
    for (size_t index = 0; index < expected->region_count; index++) {
        const struct region *const a = &found->regions[index];
        const struct region *const b = &expected->regions[index];
        assert_true(a->cells == b->cells && a->uncovered == b->uncovered && a->row == b->row &&
                    a->column == b->column && a->colour == b->colour);
    }
}

struct tally assert_structure(struct arena *arena, struct solution result,
                              struct structure expected, enum isa first_isa)
{
    const struct board *const board = &result.board;
    for (enum isa isa = first_isa; isa <= isa_best(); isa++) {
        struct structure found;
        assert_int_equal(find_structure(board, &result.proof.tiling, isa, NULL, arena, &found),
                         STATUS_OK);
        if (memcmp(found.loose, expected.loose, board_bitmap_bytes(board)) != 0 ||
            memcmp(found.forced, expected.forced, board_bitmap_bytes(board)) != 0)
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

struct solution result_analysed(struct arena *arena, struct board board)
{
    struct solution result = result_solved(arena, board, GOAL_MAXIMUM);
    result.proof.structure = plain_structure(&board, arena);
    result.tally = assert_structure(arena, result, result.proof.structure, ISA_BASELINE);
    return result;
}

struct board board_drawn(struct arena *arena, const char *drawing, enum wrap wrap)
{
    struct board board = result_drawn(arena, drawing, NULL).board;
    board.wrap = wrap;
    return board;
}
