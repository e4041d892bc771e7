/* The counter's primes, and boards that are made to be unlucky for them. */
#include <sys/param.h>

#include "core/count/primes.h"
#include "tests/support/expect_counts.h"
#include "tests/support/plain_count.h"
#include "tests/support/results.h"
#include "tests/support/testing.h"

enum {
    SNAKE_SIDE = 70
};

/* Draws a snake of 2 x 2 squares with exactly that many tilings, and returns its last square.
 *
 * A snake has `with` tilings that have a domino across its end, and `without` that have none.
 * Another square straight on makes these (with + without, with), and one to the side
 * (with + without, without). So Euclid's algorithm leads from a guess back to one square's (1, 1),
 * and guesses are made until the way there fits in the area. */
static struct area draw_snake(struct sketch *sketch, struct area area, uint64_t tilings,
                              struct random *random)
{
    for (;;) {
        sketch_fill(sketch, area, false);
        uint64_t without = random_next(random) % (tilings / 2) + 1;
        uint64_t with = tilings - without;
        uint32_t place[2] = {0, 0};
        for (unsigned direction = 0; place[0] + 2 <= area.rows && place[1] + 2 <= area.columns;) {
            const struct area square = {area.top + place[0], area.left + place[1], 2, 2};
            sketch_fill(sketch, square, true);
            if (with == 1 && without == 1)
                return square;
            place[direction]++;
            const uint64_t rest = with - without;
            with = MAX(rest, without);
            without = MIN(rest, without);
            direction ^= with == rest;
        }
    }
}

/* Nine primes are more than one vector holds. */
static void a_count_that_the_counters_primes_divide_is_right(void **state)
{
    struct random random = {5};
    for (uint32_t snakes = 1; snakes <= 9; snakes += 4) {
        struct sketch sketch = sketch_blocked(*state, snakes * (SNAKE_SIDE + 1), SNAKE_SIDE);
        mpz_t product;
        mpz_init_set_ui(product, 1);
        uint64_t prime = 0;
        for (uint32_t snake = 0; snake < snakes; snake++) {
            prime = count_prime_after(prime);
            mpz_mul_ui(product, product, prime);
            const struct area area = {snake * (SNAKE_SIDE + 1), 0, SNAKE_SIDE, SNAKE_SIDE};
            draw_snake(&sketch, area, prime, &random);
        }
        assert_count(*state, &sketch.board, in_decimal(*state, product));
        mpz_clear(product);
    }
}

/* The march meets the snake's own count as a pivot, before it is through the room beside its end.
 */
static void a_prime_that_divides_only_a_pivot_does_no_harm(void **state)
{
    struct random random = {7};
    for (unsigned round = 0; round < 60; round++) {
        arena_rewind(*state, 0);
        struct sketch sketch = sketch_blocked(*state, SNAKE_SIDE + 8, SNAKE_SIDE + 8);
        struct area room = draw_snake(&sketch, (struct area){round % 2, 0, SNAKE_SIDE, SNAKE_SIDE},
                                      count_prime_after(0), &random);
        room.top -= random_between(&random, 2, 5);
        room.left += 2;
        room.rows = 10;
        room.columns = random_between(&random, 2, 5);
        sketch_fill(&sketch, room, true);
        assert_count(*state, &sketch.board, plain_count(&sketch, *state));
    }
}

static void the_primes_are_prime_and_as_large_as_promised(void **state)
{
    (void)state;
    mpz_t number;
    mpz_t product;
    mpz_inits(number, product, NULL);
    mpz_set_ui(product, 1);
    const uint32_t most_bits = COUNT_MAX_CELLS / 2 + 1;
    uint64_t prime = 0;
    for (size_t left = count_primes_needed(most_bits); left > 0; left--) {
        const uint64_t next = count_prime_after(prime);
        assert_in_range(next, 1, (prime ? prime : UINT64_C(1) << COUNT_PRIME_BITS) - 1);
        mpz_set_ui(number, prime = next);
        assert_true(mpz_probab_prime_p(number, 1));
        mpz_mul(product, product, number);
    }
    assert_true(mpz_sizeinbase(product, 2) > most_bits);
    mpz_clears(number, product, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_that_the_counters_primes_divide_is_right),
        cmocka_unit_test(a_prime_that_divides_only_a_pivot_does_no_harm),
        cmocka_unit_test(the_primes_are_prime_and_as_large_as_promised),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
