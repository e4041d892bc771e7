#include "core/read/block.h"

#include <inttypes.h>

#include "core/read/bitmap.h"
#include "core/read/size_line.h"

/* Takes the next line that is not empty, unless it is a row. */
static enum line_role take_size_line(const struct grid_state *grid, struct text *text,
                                     bool first_line, struct size_line *size)
{
    struct bytes line;
    *size = (struct size_line){0};
    if (!peek_past_empty_lines(grid, text, &line) || !parse_size_line(line, size))
        return ROLE_ROW;
    struct text after = *text;
    (void)text_next_line(&after, &line);
    const enum line_role role = role_of_line(grid, size, after, first_line);
    if (role == ROLE_ROW)
        *size = (struct size_line){0};
    else
        *text = after;
    return role;
}

/* Counts rows up to an empty line, or up to as many as the size line wants. */
static void measure_rows(const struct grid_state *grid, struct text text, struct grid_block *block)
{
    block->rows = 0;
    block->start = block->end = text;
    if (!peek_past_empty_lines(grid, &text, &block->first_row))
        return;
    block->start = text;
    block->pattern = row_pattern_of(&grid->alphabet, block->first_row);
    const uint64_t wanted = rows_for_width(&block->size, block->pattern.shape.width);
    const uint64_t most = wanted ? wanted : BOARD_MAX_SIDE + 1;
    const bool tabs = block->pattern.shape.separator == TABS;
    struct size_line size;
    const bool numbers_end_it =
        grid->alphabet.kind == ALPHABET_DEFAULT && !parse_size_line(block->first_row, &size);
    struct bytes line;
    while (block->rows < most && text_next_line(&text, &line)) {
        if (trim(line).size == 0 && !(tabs && count_byte(line, '\t') > 0))
            break;
        if (numbers_end_it && parse_size_line(line, &size))
            break;
        block->rows++;
        block->end = text;
    }
}

/* Whether the next line, if any, is a size. A row of digits such as "11" or "1 0" reads as one too,
 * so a line that could be a row must be borne out by what follows it. */
static bool size_line_or_end_follows(const struct grid_state *grid, struct text text)
{
    struct bytes line;
    struct grid_block next = {0};
    if (!peek_past_empty_lines(grid, &text, &line))
        return true;
    if (!parse_size_line(line, &next.size))
        return false;
    (void)text_next_line(&text, &line);
    if (role_of_line(grid, &next.size, text, false) != ROLE_ROW)
        return true;
    measure_rows(grid, text, &next);
    return next.rows == 0 || next.rows == rows_for_width(&next.size, next.pattern.shape.width);
}

/* A number alone above rows is their size if they bear it out and no bare board follows. */
static bool is_size_of_first_board(const struct grid_state *grid, const struct size_line *number,
                                   struct text after)
{
    struct grid_block block = {.size = *number};
    measure_rows(grid, after, &block);
    return block.rows == number->sides[0] && block.rows == block.pattern.shape.width &&
           size_line_or_end_follows(grid, block.end);
}

/* A first row such as "1" or "10", with an empty line below it, may turn out to be the count. */
static void note_row_or_count(struct grid_state *grid, struct text text)
{
    struct grid_block block = {0};
    struct size_line number;
    struct bytes line;
    if (!peek_past_empty_lines(grid, &text, &line) || !parse_size_line(line, &number) ||
        !number.lone || trim(line).data[0] == '0')
        return;
    measure_rows(grid, text, &block);
    if (block.rows == 1)
        grid->row_or_count = number;
}

void take_board_count(struct board_reader *reader)
{
    struct grid_state *const grid = &reader->grid;
    struct text after = reader->text;
    struct size_line number;
    if (take_size_line(grid, &after, true, &number) == ROLE_ROW)
        note_row_or_count(grid, after);
    if (!number.lone)
        return;
    struct text ahead = after;
    struct size_line size;
    if (take_size_line(grid, &ahead, false, &size) == ROLE_ROW &&
        is_size_of_first_board(grid, &number, after)) {
        grid->sized = true;
        return;
    }
    grid->count = number;
    reader->text = after;
}

static enum status check_against_size(const struct board_reader *reader,
                                      const struct grid_block *block, struct fault *fault)
{
    const struct size_line *const size = &block->size;
    const struct text *const text = &reader->text;
    if (block->rows == 0)
        return refuse(text, size->text.data, fault,
                      "no rows follow the size \"%s\": stray numbers, or the file is cut short",
                      show(trim(size->text)).text);
    const uint64_t width = block->pattern.shape.width;
    const uint64_t wanted = rows_for_width(size, width);
    if (wanted == 0)
        return refuse(text, block->first_row.data, fault,
                      "this row has %" PRIu64 " cell%s, but the size line above it says \"%s\"",
                      width, plural(width), show(trim(size->text)).text);
    if (block->rows < wanted)
        return refuse(text, size->text.data, fault,
                      "too few rows: the size line \"%s\" asks for %" PRIu64 " of %" PRIu64
                      " cell%s, but the board ends after %" PRIu64,
                      show(trim(size->text)).text, wanted, width, plural(width), block->rows);
    struct text after = block->end;
    struct bytes line;
    struct size_line next;
    if (text_next_line(&after, &line) && !is_empty_line(&reader->grid, line) &&
        !parse_size_line(line, &next))
        return refuse(text, line.data, fault,
                      "too many rows: \"%s\" follows the %" PRIu64 " that the size line \"%s\" "
                      "asks for",
                      show(trim(line)).text, wanted, show(trim(size->text)).text);
    return STATUS_OK;
}

enum status find_block(const struct board_reader *reader, struct grid_block *block,
                       struct fault *fault)
{
    struct text text = reader->text;
    const struct size_line *const size = &block->size;
    *block = (struct grid_block){0};
    if (take_size_line(&reader->grid, &text, false, &block->size) == ROLE_EITHER)
        return refuse(&text, size->text.data, fault,
                      "\"%s\" could be a size line or a row; add a size line if it is a row, and "
                      "separate the cells in another way than the sizes",
                      show(trim(size->text)).text);
    if (size->text.data) {
        const enum status status =
            size->sides[0] && size->sides[1]
                ? check_board_size(reader, size->text.data, size->sides[0], size->sides[1], fault)
                : refuse(&text, size->text.data, fault,
                         "stray numbers: \"%s\" is not the size of a board, nor one of its rows",
                         show(trim(size->text)).text);
        if (status != STATUS_OK)
            return status;
    }
    measure_rows(&reader->grid, text, block);
    if (size->text.data)
        return check_against_size(reader, block, fault);
    if (block->rows == 0)
        return refuse(&text, text.at, fault, "no board follows: the file is empty or cut short");
    if (block->rows > BOARD_MAX_SIDE || block->pattern.shape.width > BOARD_MAX_SIDE)
        return refuse(&text, block->first_row.data, fault,
                      "the board is too large: the limit is %d %s", BOARD_MAX_SIDE,
                      block->rows > BOARD_MAX_SIDE ? "rows" : "columns");
    return check_board_size(reader, block->first_row.data, block->rows, block->pattern.shape.width,
                            fault);
}
