#include "tests/support/expect_counts.h"

#include <string.h>

#include "core/check/count.h"
#include "tests/support/results.h"
#include "tests/support/sketch.h"
#include "tests/support/testing.h"

enum status count_checked(struct arena *arena, const struct board *board, const char *digits,
                          uint64_t seed)
{
    struct fault fault;
    const size_t mark = arena_mark(arena);
    const enum status status =
        check_count(board, &(struct count){digits, strlen(digits)}, seed, NULL, arena, &fault);
    assert_int_equal(arena_mark(arena), mark);
    return status;
}

const char *counted(struct arena *arena, const struct board *board, enum isa isa)
{
    const struct tiling tiling = result_solved(arena, *board, GOAL_DECIDE).proof.tiling;
    struct count count;
    assert_int_equal(count_tilings(board, &tiling, isa, NULL, arena, &count), STATUS_OK);
    return memcpy(must_alloc(arena, count.length + 1, 1), count.digits, count.length);
}

void assert_count(struct arena *arena, const struct board *board, const char *digits)
{
    const size_t mark = arena_mark(arena);
    for (enum isa isa = 0; isa < ISA_COUNT; isa++)
        if (isa_supported(isa))
            assert_string_equal(counted(arena, board, isa), digits);
    assert_int_equal(count_checked(arena, board, digits, mark), STATUS_OK);
    arena_rewind(arena, mark);
}

const char *in_decimal(struct arena *arena, const mpz_t number)
{
    char *const digits = must_alloc(arena, mpz_sizeinbase(number, 10) + 2, 1);
    return mpz_get_str(digits, 10, number);
}
