#include "core/read/grid.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/read/bitmap.h"
#include "core/read/block.h"
#include "core/read/looks.h"
#include "core/read/preamble.h"
#include "core/read/size_line.h"

/* Looks at the first row, which at most a count and a size line precede. */
static bool has_tabbed_rows(const struct alphabet *alphabet, struct text text)
{
    bool tabbed = false;
    struct bytes line;
    struct size_line size;
    for (int seen = 0; seen < 3 && text_next_filled_line(&text, &line); seen++) {
        tabbed = row_shape_of(alphabet, line).separator == TABS;
        if (!parse_size_line(line, &size))
            break;
    }
    return tabbed;
}

enum status grid_start(struct board_reader *reader, const struct alphabet *alphabet,
                       struct bytes titles, struct fault *fault)
{
    const bool blank = alphabet->kind == ALPHABET_BLANK;
    const struct bytes free = alphabet_free(alphabet);
    if (alphabet->kind == ALPHABET_WORD && !alphabet_allows_hole(alphabet, free))
        return refuse(&reader->text, NULL, fault,
                      "free is set to \"%s\", which is not one symbol; write it alone on its line",
                      show(free).text);
    reader->grid = (struct grid_state){
        .alphabet = *alphabet,
        .titles = titles,
        .tabbed = blank || has_tabbed_rows(alphabet, reader->text),
    };
    if (blank)
        (void)snprintf(reader->read_as, sizeof reader->read_as, "grid, free blank");
    else
        (void)snprintf(reader->read_as, sizeof reader->read_as, "grid, free \"%s\"",
                       show(free).text);
    take_board_count(reader);
    return STATUS_OK;
}

/* Boards that are well formed, but likely mean something else */

static enum status check_bare_row(struct board_reader *reader, const struct grid_block *block,
                                  struct fault *fault)
{
    if (block->rows > 1 || block->size.text.data)
        return STATUS_OK;

    /* Looking ahead spares a double-spaced board an answer for its first row. */
    struct board_reader ahead = *reader;
    struct grid_block next;
    ahead.text = block->end;
    if (reader->grid.had_bare_row ||
        (find_block(&ahead, &next, fault) == STATUS_OK && next.rows == 1 && !next.size.text.data))
        return refuse(&reader->text, block->first_row.data, fault,
                      "several boards of one row each: if they are one board, remove the empty "
                      "lines between its rows; if not, put a size line such as \"1 %" PRIu64
                      "\" above each",
                      block->pattern.shape.width);
    reader->grid.had_bare_row = true;
    return STATUS_OK;
}

static enum status check_hashes(const struct board_reader *reader, const struct grid_block *block,
                                struct fault *fault)
{
    if (reader->grid.alphabet.kind != ALPHABET_DEFAULT || block->size.text.data)
        return STATUS_OK;
    const uint64_t cells = block->rows * block->pattern.shape.width;
    const uint64_t hashes = count_byte(span(block->start.at, block->end.at), '#');
    if (4 * hashes <= cells)
        return STATUS_OK;
    return refuse(&reader->text, block->first_row.data, fault,
                  "over a quarter of the cells are \"#\" (%" PRIu64 " of %" PRIu64 "), so "
                  "\"#\" may draw the shape or the holes; add the line \"free = #\" if it is the "
                  "shape, or \"free = .\" if it is the holes",
                  hashes, cells);
}

/* A shape drawn in one symbol with spaces for holes would collapse into a full rectangle. */
static bool has_uneven_gaps(const struct grid_block *block)
{
    struct text text = block->start;
    ptrdiff_t pitch = 0;
    for (struct bytes line; text.at < block->end.at && text_next_line(&text, &line);) {
        struct row_cells cells = cells_of(line, SPACES);
        for (struct bytes symbol; cells_next(&cells, &symbol) && !cells.ended;) {
            if (pitch && cells.at - symbol.data != pitch)
                return true;
            pitch = cells.at - symbol.data;
        }
    }
    return false;
}

/* A `free` that does not suit the file would make every cell a hole, and the answer YES. */
static enum status check_free_suits(const struct board_reader *reader,
                                    const struct grid_block *block, struct fault *fault)
{
    const struct alphabet *const alphabet = &reader->grid.alphabet;
    const struct row_shape shape = block->pattern.shape;
    const uint8_t *const place = block->first_row.data;
    if (alphabet->kind == ALPHABET_BLANK && !is_delimiter(shape.separator))
        return refuse(&reader->text, place, fault,
                      "free is set to \"blank\", the empty field between commas, semicolons or "
                      "tabs, but this row has none of these; a space is not a cell");
    if (alphabet->kind == ALPHABET_WORD && !alphabet->free_spelling.data &&
        (shape.width == 1 || (alphabet->hole.size == 1 && !alphabet->numeric)))
        return refuse(&reader->text, place, fault,
                      "free is set to \"%s\", but no cell of this grid is that; set it to the "
                      "symbol of the free cells, as in \"free = .\"",
                      show(alphabet_free(alphabet)).text);
    if (alphabet->kind == ALPHABET_CHARACTER && shape.separator == SPACES && !alphabet->hole.data &&
        !alphabet->numeric && alphabet->free[0] != '.' && has_uneven_gaps(block))
        return refuse(&reader->text, place, fault,
                      "the cells of this board are unevenly spaced; a space is not a cell, so draw "
                      "every hole with a symbol");
    return STATUS_OK;
}

/* The count of boards */

static enum status check_count(const struct board_reader *reader, const struct grid_block *block,
                               struct fault *fault)
{
    const struct grid_state *const grid = &reader->grid;
    const struct text *const text = &reader->text;
    const uint64_t boards = reader->boards + 1;
    if (reader->at_end && grid->row_or_count.text.data && grid->row_or_count.sides[0] == boards - 1)
        return refuse(text, grid->row_or_count.text.data, fault,
                      "this line could be the count of boards or a board of one row; remove it if "
                      "it is the count, or put a size line above each board");
    const uint64_t count = grid->count.sides[0];
    if (!grid->count.text.data || (reader->at_end ? boards == count : boards < count))
        return STATUS_OK;
    if (boards == 1 && !block->size.text.data)
        return refuse(text, grid->count.text.data, fault,
                      "%" PRIu64 " is neither the count of boards nor the size of the first, which "
                      "has %" PRIu64 " row%s by %" PRIu64 " column%s",
                      count, block->rows, plural(block->rows), block->pattern.shape.width,
                      plural(block->pattern.shape.width));
    return refuse(text, grid->count.text.data, fault,
                  "wrong count of boards: this line announces %" PRIu64
                  ", but the file %s %" PRIu64,
                  count, reader->at_end ? "ends after" : "goes on after board", boards);
}

/* Cells */

/* Where a line that failed as a row is plainly something else, says that instead. */
static enum status explain_bad_row(const struct board_reader *reader,
                                   const struct grid_block *block, struct bytes line,
                                   struct fault *fault)
{
    const struct text *const text = &reader->text;
    const struct alphabet *const alphabet = &reader->grid.alphabet;
    const bool first = line.data == block->first_row.data;
    if (is_setting_line(line))
        return refuse(text, line.data, fault,
                      "a setting must stand at the start of the file, above all rows");
    if (first && reader->boards > 0 && is_prose(alphabet, line))
        return refuse(text, line.data, fault,
                      "\"%s\" is no row; a title or comment may stand only above the first board",
                      show(trim(line)).text);
    if (first && reader->boards == 0 && !block->size.text.data &&
        alphabet->kind != ALPHABET_DEFAULT && count_words(line) == 3 && looks_like_numbers(line)) {
        const size_t used = strlen(fault->reason);
        (void)snprintf(fault->reason + used, sizeof fault->reason - used,
                       "; if this is a list of holes, add the line \"format = poj\"");
    }
    return STATUS_BAD_INPUT;
}

static enum status read_rows(struct board_reader *reader, const struct grid_block *block,
                             uint64_t *bitmap, size_t stride, struct fault *fault)
{
    struct text text = block->start;
    struct bytes line;
    for (size_t row = 0; row < block->rows; row++) {
        if (!text_next_line(&text, &line))
            return STATUS_CANCELLED;
        const enum status status = read_row(&text, line, &block->pattern, &reader->grid.alphabet,
                                            bitmap + row * stride, fault);
        if (status != STATUS_OK)
            return explain_bad_row(reader, block, line, fault);
    }
    return STATUS_OK;
}

enum status grid_next(struct board_reader *reader, struct arena *arena, struct board *board,
                      struct fault *fault)
{
    struct grid_state *const grid = &reader->grid;
    struct grid_block block;
    enum status status = find_block(reader, &block, fault);
    if (status != STATUS_OK)
        return status;
    uint64_t *const bitmap = allocate_board(arena, block.rows, block.pattern.shape.width, board);
    if (!bitmap)
        return STATUS_NO_MEMORY;

    const bool knew_hole = grid->alphabet.hole.data != NULL;
    status = read_rows(reader, &block, bitmap, board->stride, fault);
    if (status == STATUS_OK)
        status = check_free_suits(reader, &block, fault);
    if (status == STATUS_OK && (reader->boards == 0 || (!knew_hole && grid->alphabet.hole.data)))
        status = check_titles(&reader->text, grid->titles, &grid->alphabet,
                              reader->boards == 0 ? block.first_row : (struct bytes){0}, fault);
    if (status == STATUS_OK)
        status = check_bare_row(reader, &block, fault);
    if (status != STATUS_OK)
        return status;

    struct bytes line;
    grid->sized |= block.size.text.data != NULL;
    reader->text = block.end;
    reader->at_end = !peek_past_empty_lines(grid, &reader->text, &line);
    status = check_count(reader, &block, fault);
    return status == STATUS_OK ? check_hashes(reader, &block, fault) : status;
}
