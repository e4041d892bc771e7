/* Which symbols of a grid are free cells and which are holes.
 *
 * Without `free` they are fixed. With it, the first other symbol of the file becomes the hole.
 * Symbols are equal if they differ only in the case of ASCII letters, or are equal numbers. */
#ifndef CORE_READ_ALPHABET_H
#define CORE_READ_ALPHABET_H

#include "core/read/state.h"

enum cell {
    CELL_HOLE,
    CELL_FREE,
    CELL_UNKNOWN,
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

/* False for what looks like several cells in one field, or like the space between two. */
bool alphabet_allows_hole(const struct alphabet *alphabet, struct bytes symbol);

/* What word processors make of three dots as they are typed, in UTF-8 or Windows-1252. */
bool is_ellipsis(struct bytes symbol);

bool same_symbol(struct bytes one, struct bytes other);

/* The bytes of the first character, with the selector that may follow an emoji. */
size_t character_size(struct bytes text);

#endif
