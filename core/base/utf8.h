/* One character of UTF-8 at a time, whatever the locale. */
#ifndef CORE_BASE_UTF8_H
#define CORE_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

enum {
    UTF8_MAX_SIZE = 4,
    UTF8_INVALID = 0x110000, /* the code of a byte that starts no character */
};

struct character {
    uint32_t code;
    uint32_t size; /* in bytes; 1 for UTF8_INVALID */
};

/* The first character of `bytes`, of which there is at least one. */
static inline struct character utf8_decode(const uint8_t *bytes, size_t available)
{
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const struct character invalid = {UTF8_INVALID, 1};
    const uint32_t lead = bytes[0];
    if (lead < 0x80)
        return (struct character){lead, 1};
    const uint32_t size = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead > 0xf4 || size > available)
        return invalid;
    uint32_t code = lead & 0x7fU >> size;
    for (uint32_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < least_code[size] || code >= UTF8_INVALID || (code >= 0xd800 && code <= 0xdfff))
        return invalid;
    return (struct character){code, size};
}

#endif
