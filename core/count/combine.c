/* Both steps take quadratic time, which is a few milliseconds for the largest count. */
#include "core/count/combine.h"

#include <gmp.h>

#include "core/base/pace.h"
#include "core/count/primes.h"

_Static_assert(GMP_NUMB_BITS == 64, "a prime must fit in a limb");

enum {
    LIMB_DIGITS = 19
};

static const mp_limb_t TEN_TO_LIMB_DIGITS = UINT64_C(10000000000000000000);

/* A number and the product of the primes by which it is known, both of `size` limbs. */
struct known {
    mp_limb_t *number;
    mp_limb_t *modulus;
    mp_size_t size;
};

/* Adds the multiple of the modulus that gives the number this residue too. */
static void take_residue(struct known *known, struct count_residue residue)
{
    const mp_size_t size = known->size;
    const uint64_t prime = residue.prime;
    const uint64_t missing = residue.value + prime - mpn_mod_1(known->number, size, prime);
    const uint64_t times =
        count_prime_divide(missing, mpn_mod_1(known->modulus, size, prime), prime);
    known->number[size] = mpn_addmul_1(known->number, known->modulus, size, times);
    known->modulus[size] = mpn_mul_1(known->modulus, known->modulus, size, prime);
    known->size += known->modulus[size] != 0;
}

/* Writes a positive number so that it ends at `end`, and leaves it zero. */
static enum status write_decimal(mp_limb_t *number, mp_size_t size, struct pace *pace, char *end,
                                 struct count *count)
{
    char *first = end;
    while (size > 0) {
        if (!pace_allows(pace, (size_t)size))
            return STATUS_CANCELLED;
        mp_limb_t group = mpn_divrem_1(number, 0, number, size, TEN_TO_LIMB_DIGITS);
        while (size > 0 && number[size - 1] == 0)
            size--;
        for (int digit = 0; size > 0 ? digit < LIMB_DIGITS : group > 0; digit++, group /= 10)
            *--first = (char)('0' + group % 10);
    }
    *count = (struct count){first, (size_t)(end - first)};
    return STATUS_OK;
}

enum status count_combine(const struct count_residue *residues, size_t residue_count,
                          const struct host *host, struct arena *arena, struct count *count)
{
    mp_limb_t *const number = arena_alloc(arena, residue_count + 1, sizeof *number);
    mp_limb_t *const modulus = arena_alloc(arena, residue_count + 1, sizeof *modulus);
    char *const digits = arena_alloc(arena, residue_count, LIMB_DIGITS);
    if (!number || !modulus || !digits)
        return STATUS_NO_MEMORY;

    struct pace pace = {.host = host};
    number[0] = 0;
    modulus[0] = 1;
    struct known known = {number, modulus, 1};
    for (size_t taken = 0; taken < residue_count; taken++) {
        if (!pace_allows(&pace, taken))
            return STATUS_CANCELLED;
        take_residue(&known, residues[taken]);
    }

    mp_limb_t *const negated = modulus;
    mpn_sub_n(negated, modulus, number, known.size);
    return write_decimal(mpn_cmp(number, negated, known.size) < 0 ? number : negated, known.size,
                         &pace, digits + residue_count * LIMB_DIGITS, count);
}
