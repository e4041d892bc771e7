#include "tests/support/plain_count.h"

#include <gmp.h>
#include <string.h>

enum {
    PRIME_BITS = 50
};

/* The latest white cell of each column, as a linear form in the open unknowns. */
struct forms {
    int64_t prime;
    int64_t *coefficients;
    size_t columns;
    size_t open;
    int64_t determinant;
};

/* Form 0 and form columns + 1 are the zeros beside the board. */
static int64_t *form(const struct forms *forms, size_t number)
{
    return forms->coefficients + number * (forms->columns + 1);
}

static int64_t raised(int64_t value, int64_t prime)
{
    return value + (prime & value >> 63);
}

static int64_t times(int64_t a, int64_t b, int64_t prime)
{
    const uint64_t quotient = (uint64_t)(int64_t)((double)a / (double)prime * (double)b + 0.5);
    return raised((int64_t)((uint64_t)a * (uint64_t)b - quotient * (uint64_t)prime), prime);
}

static int64_t inverse(int64_t value, int64_t prime)
{
    int64_t result = 1;
    for (int64_t exponent = prime - 2; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            result = times(result, value, prime);
        value = times(value, value, prime);
    }
    return result;
}

/* The newest unknown in the equation is the pivot. */
static void eliminate(struct forms *forms, int64_t *equation)
{
    const int64_t prime = forms->prime;
    size_t pivot = forms->open;
    while (pivot > 0 && equation[pivot - 1] == 0)
        pivot--;
    if (pivot-- == 0) {
        forms->determinant = 0;
        return;
    }
    forms->determinant =
        times(forms->determinant, pivot % 2 ? prime - equation[pivot] : equation[pivot], prime);
    const int64_t scale = inverse(equation[pivot], prime);
    forms->open--;
    for (size_t number = 1; number <= forms->columns; number++) {
        int64_t *const other = form(forms, number);
        const int64_t factor = other == equation ? 0 : times(other[pivot], scale, prime);
        for (size_t at = 0; factor != 0 && at < pivot; at++)
            other[at] = raised(other[at] - times(factor, equation[at], prime), prime);
        memmove(other + pivot, other + pivot + 1, (forms->open - pivot) * sizeof *other);
        other[forms->open] = 0;
    }
    memset(equation, 0, forms->open * sizeof *equation);
}

/* The signs are the weights of the edges above and below the black cell. */
static void solve_for_below(struct forms *forms, size_t number, int64_t above, int64_t below)
{
    const int64_t prime = forms->prime;
    const int64_t *const left = form(forms, number - 1);
    const int64_t *const right = form(forms, number + 1);
    int64_t *const own = form(forms, number);
    for (size_t at = 0, open = forms->open; at < open; at++) {
        const int64_t beside = raised(left[at] + right[at] - prime, prime);
        const int64_t sum = raised(beside + raised(above * own[at], prime) - prime, prime);
        own[at] = raised(-below * sum, prime);
    }
}

static void march_row(struct forms *forms, const struct sketch *sketch, uint32_t row)
{
    int64_t above = 1;
    int64_t below = 1;
    for (uint32_t column = 0; column < forms->columns && forms->determinant != 0; column++) {
        const bool free = sketch_is_free(sketch, row, column);
        const bool free_below = sketch_is_free(sketch, row + 1, column);
        int64_t *const own = form(forms, column + 1);
        if ((row + column) % 2 == BLACK && free) {
            solve_for_below(forms, column + 1, above, below);
            if (!free_below)
                eliminate(forms, own);
        } else if ((row + column) % 2 == BLACK) {
            memset(own, 0, forms->open * sizeof *own);
            if (free_below && forms->open == forms->columns)
                forms->determinant = 0;
            else if (free_below)
                own[forms->open++] = 1;
        }
        above = sketch_is_free(sketch, row - 1, column) ? -above : above;
        below = free ? -below : below;
    }
}

/* Up to a sign that is the same for all primes. */
static uint64_t determinant(const struct sketch *sketch, uint64_t prime, struct arena *arena)
{
    const size_t mark = arena_mark(arena);
    const size_t columns = sketch->board.columns;
    struct forms forms = {
        .prime = (int64_t)prime,
        .coefficients = must_alloc(arena, (columns + 2) * (columns + 1), sizeof(int64_t)),
        .columns = columns,
        .determinant = 1,
    };
    for (uint32_t row = UINT32_MAX; row != sketch->board.rows; row++)
        march_row(&forms, sketch, row);
    arena_rewind(arena, mark);
    return forms.open == 0 ? (uint64_t)forms.determinant : 0;
}

const char *plain_count(const struct sketch *sketch, struct arena *arena)
{
    size_t cells = 0;
    for (size_t word = 0; word < sketch->board.rows * sketch->board.stride; word++)
        cells += (size_t)__builtin_popcountll(sketch->cells[word]);

    mpz_t count;
    mpz_t modulus;
    mpz_t next;
    mpz_inits(count, modulus, next, NULL);
    mpz_set_ui(modulus, 1);
    mpz_set_ui(next, (UINT64_C(1) << PRIME_BITS) - (1 << 20));
    while (mpz_sizeinbase(modulus, 2) <= cells / 2 + 2) {
        mpz_nextprime(next, next);
        const int64_t prime = mpz_get_si(next);
        const uint64_t residue = determinant(sketch, mpz_get_ui(next), arena);
        const int64_t missing = (int64_t)(residue - mpz_fdiv_ui(count, mpz_get_ui(next)));
        const int64_t scale = inverse((int64_t)mpz_fdiv_ui(modulus, mpz_get_ui(next)), prime);
        mpz_addmul_ui(count, modulus, (uint64_t)times(raised(missing, prime), scale, prime));
        mpz_mul(modulus, modulus, next);
    }
    mpz_sub(modulus, modulus, count);
    if (mpz_cmp(modulus, count) < 0)
        mpz_swap(modulus, count);
    char *const digits =
        mpz_get_str(must_alloc(arena, mpz_sizeinbase(count, 10) + 2, 1), 10, count);
    mpz_clears(count, modulus, next, NULL);
    return digits;
}
