#include "core/read/size_line.h"

#include "core/read/cells.h"
#include "core/read/decimal.h"

enum {
    MAX_LONE_DIGITS = 7, /* a longer number alone is a row */
    MAX_SIZE_LINE_BYTES = 64,
};

bool parse_size_line(struct bytes line, struct size_line *size)
{
    *size = (struct size_line){0};
    const struct bytes content = trim(trim_separators(line));
    if (content.size == 0 || content.size > MAX_SIZE_LINE_BYTES ||
        (!is_digit(content.data[0]) && content.data[0] != '"'))
        return false;
    struct bytes rest = content;
    struct bytes word;
    uint64_t sides[2] = {0};
    size_t count = 0;
    for (; take_word(&rest, &word); count++)
        if (count == 2 || !is_all_digits(word) || !decimal_parse_whole(word, &sides[count]))
            return false;
    if (count == 1 && content.size > MAX_LONE_DIGITS)
        return false;
    *size = (struct size_line){line, {sides[0], sides[count - 1]}, count == 1};
    return true;
}

uint64_t rows_for_width(const struct size_line *size, uint64_t width)
{
    if (size->sides[1] == width)
        return size->sides[0];
    return size->sides[0] == width ? size->sides[1] : 0;
}

bool is_empty_line(const struct grid_state *grid, struct bytes line)
{
    return trim(line).size == 0 && !(grid->tabbed && count_byte(line, '\t') > 0);
}

bool peek_past_empty_lines(const struct grid_state *grid, struct text *text, struct bytes *line)
{
    for (struct text ahead = *text; text_next_line(&ahead, line); *text = ahead)
        if (!is_empty_line(grid, *line))
            return true;
    return false;
}

static bool next_row(const struct grid_state *grid, struct text *text, struct bytes *line)
{
    return text_next_line(text, line) && !is_empty_line(grid, *line);
}

/* The alphabet as it would be after the rows that the line, as a size, would claim. */
static struct alphabet alphabet_below(const struct grid_state *grid, const struct size_line *size,
                                      struct row_shape shape, struct text after)
{
    struct alphabet alphabet = grid->alphabet;
    const uint64_t claimed = rows_for_width(size, shape.width);
    struct bytes line;
    for (uint64_t row = 0;
         !alphabet.hole.data && (row < claimed || !claimed) && next_row(grid, &after, &line) &&
         same_shape(shape, row_shape_of(&alphabet, line));
         row++) {
        struct row_cells cells = cells_of(line, shape.separator);
        for (struct bytes symbol; cells_next(&cells, &symbol);)
            (void)alphabet_learn(&alphabet, symbol);
    }
    return alphabet;
}

/* Holes that need no evidence from other rows. */
static bool is_usual_hole(const struct alphabet *alphabet, struct bytes symbol)
{
    const bool digits = alphabet->numeric || alphabet->kind == ALPHABET_BLANK;
    return symbol.size == 0 || is_word(symbol, "0") || (digits && is_word(symbol, "1"));
}

static bool has_only_cells(const struct alphabet *alphabet, struct bytes line)
{
    struct row_cells cells = cells_of(line, row_shape_of(alphabet, line).separator);
    for (struct bytes symbol; cells_next(&cells, &symbol);)
        if (alphabet_classify(alphabet, symbol) == CELL_UNKNOWN && !is_usual_hole(alphabet, symbol))
            return false;
    return true;
}

/* How many of the lines below, up to `most`, are rows of this shape; 0 if another shape follows. */
static uint64_t count_like_rows(const struct grid_state *grid, struct row_shape shape,
                                struct text after, uint64_t most)
{
    struct bytes line;
    uint64_t rows = 0;
    for (; rows < most && next_row(grid, &after, &line); rows++)
        if (!same_shape(shape, row_shape_of(&grid->alphabet, line)))
            return 0;
    return rows;
}

enum line_role role_of_line(const struct grid_state *grid, const struct size_line *size,
                            struct text after, bool first_line)
{
    const struct alphabet *const alphabet = &grid->alphabet;
    if (grid->sized || alphabet->kind == ALPHABET_DEFAULT)
        return ROLE_SIZE;

    const struct row_shape shape = row_shape_of(alphabet, size->text);
    const bool like_rows = count_like_rows(grid, shape, after, 2) > 0;
    if (!has_only_cells(alphabet, size->text)) {
        /* "2 2" is a row only where the rows below show 2 to be the hole. */
        const struct alphabet below = alphabet_below(grid, size, shape, after);
        if (!like_rows || !has_only_cells(&below, size->text))
            return ROLE_SIZE;
        const uint64_t claimed = rows_for_width(size, shape.width);
        const bool agrees = claimed && count_like_rows(grid, shape, after, claimed + 1) == claimed;
        return agrees ? ROLE_EITHER : ROLE_ROW;
    }

    /* "1 1" or "10" is a row unless the lines below have another shape and bear the size out. */
    const uint8_t *const line_end = after.at;
    struct bytes next;
    if (like_rows || !peek_past_empty_lines(grid, &after, &next))
        return ROLE_ROW;
    if (rows_for_width(size, row_shape_of(alphabet, next).width))
        return ROLE_SIZE;
    struct size_line next_size;
    const bool counts = first_line && size->lone &&
                        (next.data == line_end ||
                         (parse_size_line(next, &next_size) && !has_only_cells(alphabet, next)));
    return counts ? ROLE_SIZE : ROLE_ROW;
}
