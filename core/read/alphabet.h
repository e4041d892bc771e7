/* Which symbols of a grid are free cells and which are holes.
 *
 * Without `free` they are fixed. With it, the first other symbol of the file becomes the hole.
 * Symbols are equal if they differ only in the case of ASCII letters, or are equal numbers. */
#ifndef CORE_READ_ALPHABET_H
#define CORE_READ_ALPHABET_H

#include <stdbool.h>

#include "core/bytes.h"
#include "core/options.h"

enum alphabet_kind {
    ALPHABET_DEFAULT,   /* "." is free, and "#" and "x" are holes */
    ALPHABET_CHARACTER, /* the free symbol is one character, so cells may run together */
    ALPHABET_WORD,      /* it is longer */
    ALPHABET_BLANK,     /* it is the empty field */
};

enum cell {
    CELL_HOLE,
    CELL_FREE,
    CELL_UNKNOWN,
};

struct alphabet {
    enum alphabet_kind kind;
    bool numeric; /* the free symbol is a number */
    uint8_t free[FREE_SYMBOL_SIZE];
    size_t free_size;

    /* Spellings met in the file; `data` is NULL until then. */
    struct bytes free_spelling;
    struct bytes hole;

    /* The symbols of one byte, for whole chunks. A line break, which no row has, fills them up. */
    uint8_t free_bytes[2];
    uint8_t hole_bytes[3];
};

/* `free` is the setting, or "". */
struct alphabet alphabet_from(const char *free);

static inline struct bytes alphabet_free(const struct alphabet *alphabet)
{
    return (struct bytes){alphabet->free, alphabet->free_size};
}

enum cell alphabet_classify(const struct alphabet *alphabet, struct bytes symbol);

/* The same, but an unknown symbol becomes the hole if there is none yet and it can be one. */
enum cell alphabet_learn(struct alphabet *alphabet, struct bytes symbol);

/* False for what looks like several cells in one field: it would turn them all into one hole. */
bool alphabet_allows_hole(const struct alphabet *alphabet, struct bytes symbol);

bool same_symbol(struct bytes one, struct bytes other);

/* The bytes of the first character, with the selector that may follow an emoji. */
size_t character_size(struct bytes text);

#endif
