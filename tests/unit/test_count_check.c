/* What the check of a count rejects. test_count.c shows that it accepts right ones. */
#include "core/check/count.h"
#include "core/check/count_field.h"
#include "tests/support/expect_counts.h"
#include "tests/support/families.h"
#include "tests/support/plain_count.h"
#include "tests/support/process.h"
#include "tests/support/results.h"

static enum status check_number(struct arena *arena, const struct board *board, const mpz_t number,
                                uint64_t seed)
{
    return count_checked(arena, board, in_decimal(arena, number), seed);
}

static void a_count_that_is_off_by_one_or_has_the_wrong_sign_is_rejected(void **state)
{
    struct arena *const arena = *state;
    struct random random = {1937};
    mpz_t count;
    mpz_t wrong;
    mpz_inits(count, wrong, NULL);
    for (unsigned round = sanitized() ? 50 : 500; round > 0; round--) {
        arena_rewind(arena, 0);
        const uint32_t rows = 2 * random_between(&random, 1, 20);
        const uint32_t columns = random_between(&random, 1, 40);
        const struct sketch sketch = draw_porous(arena, rows, columns, round % 30, 40, &random);
        const uint64_t seed = random_next(&random);
        mpz_set_str(count, plain_count(&sketch, arena), 10);
        assert_int_equal(check_number(arena, &sketch.board, count, seed), STATUS_OK);
        mpz_add_ui(wrong, count, 1);
        assert_int_equal(check_number(arena, &sketch.board, wrong, seed), STATUS_BAD_PROOF);
        mpz_sub_ui(wrong, count, 1);
        assert_int_equal(check_number(arena, &sketch.board, wrong, seed), STATUS_BAD_PROOF);
        mpz_set_ui(wrong,
                   prime_field_pick(seed).prime - mpz_fdiv_ui(count, prime_field_pick(seed).prime));
        assert_int_equal(check_number(arena, &sketch.board, wrong, seed), STATUS_BAD_PROOF);
    }
    mpz_clears(count, wrong, NULL);
}

static void a_count_forged_for_one_seed_fails_for_another(void **state)
{
    const struct sketch sketch = sketch_free(*state, 20, 20);
    mpz_t forged;
    mpz_init_set_str(forged, plain_count(&sketch, *state), 10);
    mpz_add_ui(forged, forged, prime_field_pick(1).prime);
    assert_int_equal(check_number(*state, &sketch.board, forged, 1), STATUS_OK);
    assert_int_equal(check_number(*state, &sketch.board, forged, 2), STATUS_BAD_PROOF);
    mpz_clear(forged);
}

static void only_plain_digits_of_a_possible_length_are_a_count(void **state)
{
    const struct board board = sketch_free(*state, 4, 4).board;
    static const struct {
        struct count count;
        const char *reason;
    } cases[] = {
        {{NULL, 0}, "decimal"},   {{"036", 3}, "decimal"},      {{"+36", 3}, "decimal"},
        {{"36\0", 3}, "decimal"}, {{"2@", 2}, "decimal"},       {{"4,", 2}, "decimal"},
        {{"\xff", 1}, "decimal"}, {{"1036", 4}, "more digits"}, {{"0", 1}, "different"},
    };
    struct fault fault;
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        assert_int_equal(check_count(&board, &cases[index].count, 1, NULL, *state, &fault),
                         STATUS_BAD_PROOF);
        assert_contains(fault.reason, cases[index].reason);
    }
    assert_int_equal(check_count(&board, &(struct count){"36", 2}, 1, NULL, *state, &fault),
                     STATUS_OK);
}

static void a_board_without_a_tiling_passes_only_zero(void **state)
{
    struct arena *const arena = *state;
    struct random random = {1946};
    unsigned tried = 0;
    while (tried < 300) {
        arena_rewind(arena, 0);
        const uint32_t rows = random_between(&random, 2, 70);
        struct sketch sketch =
            draw_dilute(arena, rows, random_between(&random, 2, 70), 20, &random);
        /* Lone cells of one colour open more unknowns than the board has columns. */
        for (uint32_t cell = 0; tried % 10 == 0 && cell < board_cells(&sketch.board); cell++)
            sketch_put(&sketch, cell % rows, cell / rows,
                       (cell % rows + cell / rows + tried / 10) % 2);
        if (result_solved(arena, sketch.board, GOAL_DECIDE).proof.tileable)
            continue;
        assert_int_equal(count_checked(arena, &sketch.board, "0", tried), STATUS_OK);
        assert_int_equal(count_checked(arena, &sketch.board, "1", tried), STATUS_BAD_PROOF);
        tried++;
    }
}

static void each_seed_picks_its_own_prime_of_62_bits(void **state)
{
    (void)state;
    mpz_t prime;
    mpz_init(prime);
    for (uint64_t seed = 0; seed < 2000; seed++) {
        assert_int_not_equal(mpz_get_ui(prime), prime_field_pick(seed).prime);
        mpz_set_ui(prime, prime_field_pick(seed).prime);
        assert_int_equal(mpz_sizeinbase(prime, 2), 62);
        assert_true(mpz_probab_prime_p(prime, 1));
    }
    mpz_clear(prime);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_that_is_off_by_one_or_has_the_wrong_sign_is_rejected),
        cmocka_unit_test(a_count_forged_for_one_seed_fails_for_another),
        cmocka_unit_test(only_plain_digits_of_a_possible_length_are_a_count),
        cmocka_unit_test(a_board_without_a_tiling_passes_only_zero),
        cmocka_unit_test(each_seed_picks_its_own_prime_of_62_bits),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
