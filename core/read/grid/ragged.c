#include "core/read/grid/ragged.h"

#include <inttypes.h>
#include <sys/param.h>

#include "core/read/bitmap.h"
#include "core/read/grid/marks.h"

/* A line of digits is a row if each is the mark, which is 1 in a file that shows no other. */
static bool is_size_line(const struct grid_state *grid, struct bytes line, struct size_line *size)
{
    const struct alphabet *const alphabet = &grid->alphabet;
    if (!parse_size_line(line, alphabet->separator, size))
        return false;
    const struct bytes known = is_sheet(grid) ? alphabet->hole : alphabet_free(alphabet);
    struct row_cells cells = ragged_cells(grid, line);
    uint64_t column = 0;
    for (struct bytes mark; next_mark(&cells, &mark, &column);)
        if (!same_symbol(mark, known.size > 0 ? known : string_bytes("1")))
            return true;
    *size = (struct size_line){0};
    return false;
}

static bool take_size_line(const struct grid_state *grid, struct text *text, struct size_line *size)
{
    struct text ahead = *text;
    struct bytes line;
    *size = (struct size_line){0};
    if (!peek_past_empty_lines(grid, &ahead, &line) || !is_size_line(grid, line, size))
        return false;
    *text = ahead;
    return text_next_line(text, &line);
}

static struct bytes first_mark(const struct grid_state *grid, struct text text)
{
    struct size_line size;
    struct bytes mark;
    uint64_t column = 0;
    for (struct bytes line; text_next_filled_line(&text, &line);) {
        struct row_cells cells = ragged_cells(grid, trim(line));
        if (!parse_size_line(line, text.separator, &size) && next_mark(&cells, &mark, &column))
            return mark;
    }
    return (struct bytes){0};
}

void start_ragged(struct grid_state *grid, struct text *text)
{
    const struct bytes mark = first_mark(grid, *text);
    if (is_sheet(grid) && mark.data)
        (void)alphabet_learn(&grid->alphabet, mark);
    else if (!is_sheet(grid) && grid->alphabet.free_size == 0)
        grid->alphabet = alphabet_of_shape(mark.data ? mark : string_bytes("1"));

    struct text below = *text;
    struct size_line count;
    struct size_line size;
    if (!take_size_line(grid, &below, &count) || !count.lone)
        return;
    struct text ahead = below;
    if (take_size_line(grid, &ahead, &size)) {
        grid->count = count;
        *text = below;
    }
}

/* The lines up to the next size line or the end of the file. */
struct extent {
    uint64_t above; /* empty lines before the first row */
    uint64_t rows;  /* from the first line that is not empty to the last */
    uint64_t lines; /* all */
    uint64_t width;
    uint64_t drawn_width; /* without trailing spaces */
    bool uneven;
    const uint8_t *gap; /* the first empty line between rows */
    struct bytes last_row;
    bool marked;
};

static bool has_mark(const struct grid_state *grid, struct bytes line)
{
    return trim_separators(line, grid->alphabet.separator).size > 0;
}

static uint64_t width_of(const struct grid_state *grid, struct bytes line)
{
    struct row_cells cells = ragged_cells(grid, line);
    if (is_sheet(grid))
        return row_width(line, cells.separator);
    uint64_t width = 0;
    if (grid->alphabet.free_size == 1)
        return line.size;
    for (struct bytes symbol; width <= BOARD_MAX_SIDE && cells_next(&cells, &symbol);)
        width++;
    return width;
}

static size_t trailing_spaces(struct bytes line)
{
    size_t count = 0;
    while (count < line.size && line.data[line.size - 1 - count] == ' ')
        count++;
    return count;
}

static struct extent measure_lines(const struct grid_state *grid, struct text text,
                                   struct grid_block *block)
{
    struct extent extent = {0};
    struct size_line size;
    const uint8_t *gap = NULL;
    block->start = block->end = text;
    for (struct bytes line; text_next_line(&text, &line); block->end = text) {
        if (block->size.text.data && is_size_line(grid, line, &size))
            break;
        extent.lines++;

        /* In a shape, spaces that reach across the board are a row of holes. */
        const uint64_t width = width_of(grid, line);
        if (is_empty_line(grid, line) && (is_sheet(grid) || width < MAX(extent.width, 1))) {
            extent.above += extent.rows == 0;
            gap = gap || extent.rows == 0 ? gap : line.data;
            continue;
        }
        block->first_row = extent.rows == 0 ? line : block->first_row;
        extent.rows = extent.lines - extent.above;
        extent.uneven |= extent.rows > 1 && width != extent.width;
        extent.width = MAX(extent.width, width);
        extent.drawn_width = MAX(extent.drawn_width, width - MIN(width, trailing_spaces(line)));
        extent.gap = gap;
        extent.last_row = line;
        extent.marked = extent.marked || has_mark(grid, line);
    }
    return extent;
}

/* Whether the line above the rows is a title that a spreadsheet has filled up with separators. */
static bool follows_title_in_sheet(const struct board_reader *reader,
                                   const struct grid_block *block)
{
    struct text above = text_within(&reader->text, reader->preamble);
    struct bytes title = {0};
    for (struct bytes line; text_next_line(&above, &line);)
        title = trim(line);
    return reader->preamble.data + reader->preamble.size == block->first_row.data &&
           trim_separators(title, above.separator).size < title.size && !count_byte(title, '=');
}

/* Nothing but its place tells where a mark is, so a line too many above it moves the holes. */
static enum status place_sheet(const struct board_reader *reader, const struct grid_state *grid,
                               struct grid_block *block, struct extent *extent, struct fault *fault)
{
    const struct text *const text = &reader->text;
    if (!extent->marked)
        return STATUS_OK;
    const uint8_t *const row_end = block->first_row.data + block->first_row.size;
    if (extent->gap && starts_with(span(row_end, text->end), "\r\r\n"))
        return refuse(text, block->first_row.data, fault,
                      "the lines end in CR CR LF, which puts an empty row below each; in Python, "
                      "open the file with newline=''");
    const bool whole = extent->rows >= block->rows;
    if (!has_mark(grid, block->first_row) && follows_title_in_sheet(reader, block) &&
        !(extent->rows == block->rows && !has_mark(grid, extent->last_row)))
        return refuse(text, block->first_row.data, fault,
                      "this empty row may be the first of the board or a space under the title; "
                      "put a size line right above the first row, or remove the title");
    if (extent->above == 0 || (whole && extent->width > 1)) {
        extent->above = 0;
        return STATUS_OK;
    }
    if (extent->width == 1 && reader->preamble.size == 0 && !block->size.text.data)
        return STATUS_OK; /* a spreadsheet saves a single column so */
    extent->above = 0;
    return whole ? STATUS_OK
                 : refuse(text, block->start.at, fault,
                          "this empty line may be the first row of the sheet or stand above it; "
                          "write an empty row as \",\", or remove the line");
}

static enum status place_shape(const struct board_reader *reader, const struct grid_block *block,
                               struct extent *extent, struct fault *fault)
{
    const struct text *const text = &reader->text;
    const uint64_t columns = block->pattern.shape.width;
    if (extent->gap && !block->size.text.data && !reader->size.rows)
        return refuse(
            text, extent->gap, fault,
            "this empty line may be a row of holes or the end of a board; put a size line "
            "\"rows columns\" above each board");
    if (extent->lines < block->rows || extent->width < columns)
        return refuse(text, block->size.text.data ? block->size.text.data : block->start.at, fault,
                      "the shape has %" PRIu64 " row%s by %" PRIu64 " column%s, but its size is "
                      "given as %" PRIu64 "x%" PRIu64 "; correct that, or fill the shape up with "
                      "spaces",
                      extent->rows, plural(extent->rows), extent->width, plural(extent->width),
                      block->rows, columns);
    extent->above = MIN(extent->above, block->rows - MIN(extent->rows, block->rows));
    return STATUS_OK;
}

enum status find_ragged_block(const struct board_reader *reader, const struct grid_state *grid,
                              struct grid_block *block, struct fault *fault)
{
    struct text text = reader->text;
    *block = (struct grid_block){.first_row = span(text.at, text.at)};
    const bool sized = take_size_line(grid, &text, &block->size);
    struct extent extent = measure_lines(grid, text, block);
    const uint8_t *const place = sized ? block->size.text.data : block->first_row.data;
    uint64_t *const columns = &block->pattern.shape.width;
    if (sized) {
        const uint64_t *const sides = block->size.sides;
        const bool swapped = extent.rows == sides[1] && extent.width == sides[0];
        block->rows = sides[swapped];
        *columns = sides[!swapped];
    } else if (reader->size.rows) {
        block->rows = reader->size.rows;
        *columns = reader->size.columns;
    } else if (is_sheet(grid)) {
        return refuse(&text, place, fault,
                      "a spreadsheet saves only up to its last filled cell, so \"free = blank\" "
                      "needs the size of the board; add a line \"size = ROWSxCOLUMNS\"");
    } else {
        /* Trailing spaces are columns of holes only where they fill up a rectangle. */
        block->rows = extent.rows;
        *columns = extent.uneven ? extent.drawn_width : extent.width;
    }
    const uint64_t empty_lines = extent.above;
    enum status status = check_board_size(reader, place, block->rows, *columns, fault);
    if (status == STATUS_OK)
        status = is_sheet(grid) ? place_sheet(reader, grid, block, &extent, fault)
                                : place_shape(reader, block, &extent, fault);
    struct bytes line;
    for (uint64_t skipped = extent.above; status == STATUS_OK && skipped < empty_lines; skipped++)
        (void)text_next_line(&block->start, &line);
    return status;
}
