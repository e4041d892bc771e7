#include "core/read/looks.h"

#include "core/read/decimal.h"

/* Numbers */

static struct bytes beginning_of(struct bytes line)
{
    return (struct bytes){line.data, line.size < MAX_TITLE_BYTES ? line.size : MAX_TITLE_BYTES};
}

static size_t first_words(struct bytes line, struct bytes words[4])
{
    struct bytes rest = beginning_of(line);
    size_t count = 0;
    while (count < 4 && take_word(&rest, &words[count]))
        count++;
    return count;
}

size_t count_words(struct bytes line)
{
    struct bytes words[4];
    return first_words(line, words);
}

static bool starts_comment(struct bytes word)
{
    return word.size > 0 && (word.data[0] == '#' || word.data[0] == '%' || word.data[0] == '/');
}

/* "4", "4O" and "(4", but not "Test4". */
static bool is_meant_as_number(struct bytes word)
{
    return word.size > 0 && !is_letter(word.data[0]) &&
           (is_digit(word.data[0]) || is_digit(word.data[word.size - 1]));
}

static bool joins_sides(struct bytes word)
{
    return is_word(word, "x") || is_word(word, "by") || is_word(word, "\u00d7");
}

static bool is_spelled_out(struct bytes word)
{
    return word.size >= 3 && is_letter(word.data[0]) && is_letter(word.data[1]) &&
           is_letter(word.data[2]);
}

bool looks_like_numbers(struct bytes line)
{
    struct bytes words[4];
    const size_t count = first_words(line, words);
    if (count == 0 || (count == 1 && !is_number(words[0])))
        return false;
    if (count == 1 ||
        (is_meant_as_number(words[0]) && !starts_comment(words[0]) && is_number(words[1])))
        return true;

    /* "4 O 2" and "NaN,3,2" are damaged numbers, but "3 May 2027", "8 x 8" and "# 4 3" are titles.
     */
    if (count != 3 || !is_number(words[2]) || is_number(words[0]) == is_number(words[1]))
        return false;
    const struct bytes other = words[is_number(words[0])];
    return count_byte(trim(line), ' ') == 0 ||
           !(is_spelled_out(other) || starts_comment(other) || joins_sides(other));
}

/* Rows */

static bool has_mostly_symbols(const struct alphabet *alphabet, struct row_cells cells)
{
    const struct alphabet usual = alphabet_from("");
    size_t all = 0;
    size_t known = 0;
    for (struct bytes symbol; cells_next(&cells, &symbol);) {
        if (symbol.size == 0
                ? alphabet->kind != ALPHABET_BLANK
                : symbol.size == 1 && (is_separator(symbol.data[0]) || symbol.data[0] == '"'))
            continue;
        all++;
        known += is_ellipsis(symbol) || alphabet_classify(alphabet, symbol) != CELL_UNKNOWN ||
                 alphabet_classify(&usual, symbol) != CELL_UNKNOWN;
    }
    return 2 * known > all;
}

/* Between spaces characters count and not words, so that "# Board x" is a title. */
bool is_mostly_symbols(const struct alphabet *alphabet, struct bytes line)
{
    const enum separator separator = row_shape_of(alphabet, line).separator;
    const bool words = alphabet->kind == ALPHABET_WORD || alphabet->kind == ALPHABET_BLANK;
    if ((words || is_delimiter(separator)) &&
        has_mostly_symbols(alphabet, cells_of(line, separator)))
        return true;
    return !words && has_mostly_symbols(alphabet, cells_of(line, RUN_TOGETHER));
}

bool is_prose(const struct alphabet *alphabet, struct bytes line)
{
    struct bytes words[4];
    const size_t count = first_words(line, words);
    for (size_t i = 0; i < count; i++)
        if (is_spelled_out(words[i]))
            return !is_mostly_symbols(alphabet, beginning_of(line));
    return false;
}

struct symbol_pair {
    struct bytes symbols[2];
    size_t count;
};

/* Adds the symbols of a line, and returns whether there are still no more than two. */
static bool add_symbols(struct symbol_pair *pair, const struct alphabet *alphabet,
                        struct bytes line)
{
    struct row_cells cells = cells_of(line, row_shape_of(alphabet, line).separator);
    struct bytes symbol;
    while (cells_next(&cells, &symbol)) {
        size_t i = 0;
        while (i < pair->count && !same_symbol(symbol, pair->symbols[i]))
            i++;
        if (i == 2)
            return false;
        if (i == pair->count)
            pair->symbols[pair->count++] = symbol;
    }
    return true;
}

bool starts_rows(const struct alphabet *alphabet, struct bytes line, struct text after)
{
    const struct row_shape shape = row_shape_of(alphabet, line);
    if (alphabet->kind == ALPHABET_BLANK && !is_delimiter(shape.separator))
        return false;
    const bool prose = shape.separator == SPACES && trim(line).size > 3 * shape.width;
    struct symbol_pair pair = {0};
    if ((prose && alphabet->kind == ALPHABET_DEFAULT) || !add_symbols(&pair, alphabet, line))
        return false;
    struct bytes next;
    return !text_next_filled_line(&after, &next) ||
           (same_shape(shape, row_shape_of(alphabet, next)) && add_symbols(&pair, alphabet, next));
}

bool is_as_wide(const struct alphabet *alphabet, struct bytes title, struct row_shape shape,
                size_t row_bytes)
{
    if (alphabet->kind != ALPHABET_BLANK && trim_separators(title).size > 2 &&
        count_byte(trim_separators(title), (uint8_t)shape.separator) == 0)
        title = trim_separators(title); /* one field of text, which a spreadsheet has filled up */
    if (count_byte(trim(title), ' ') > 0 && trim(title).size > 2 * row_bytes &&
        !has_mostly_symbols(alphabet, cells_of(title, shape.separator)))
        return false; /* a sentence, even if it has as many words or commas as a row */
    return row_width(title, shape.separator) == shape.width;
}
