#include "core/base/quote.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "core/base/utf8.h"

static const char ELLIPSIS[] = "...";

enum {
    SPELLING_SIZE = 4 * UTF8_MAX_SIZE + 1
};

/* Characters that end a line, steer a terminal, reorder the text around them, or that XML bars. */
static bool is_unsafe(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e ||
           code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfeff || code == 0xfffe || code == 0xffff;
}

/* Writes one character as it is to be shown, and returns the length of that. */
static size_t spell(char out[SPELLING_SIZE], const uint8_t *bytes, struct character character)
{
    size_t length = 0;
    if (character.code == UTF8_INVALID || is_unsafe(character.code)) {
        for (size_t i = 0; i < character.size; i++)
            length += (size_t)snprintf(out + length, SPELLING_SIZE - length, "\\x%02x", bytes[i]);
        return length;
    }
    if (character.code == '\\' || character.code == '"')
        out[length++] = '\\';
    memcpy(out + length, bytes, character.size);
    return length + character.size;
}

const char *quote(char *out, size_t size, struct bytes text)
{
    size_t length = 0;
    size_t cut = 0; /* the last end of a character that leaves room for the ellipsis */
    for (size_t at = 0; at < text.size;) {
        const struct character character = utf8_decode(text.data + at, text.size - at);
        char spelling[SPELLING_SIZE];
        const size_t added = spell(spelling, text.data + at, character);
        if (length + added >= size) {
            memcpy(out + cut, ELLIPSIS, sizeof ELLIPSIS);
            return out;
        }
        memcpy(out + length, spelling, added);
        length += added;
        if (length + sizeof ELLIPSIS <= size)
            cut = length;
        at += character.size;
    }
    out[length] = '\0';
    return out;
}

const char *quote_string(char *out, size_t size, const char *text)
{
    return quote(out, size, (struct bytes){(const uint8_t *)text, strlen(text)});
}
