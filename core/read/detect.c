#include "core/read/detect.h"

#include "core/model/board.h"
#include "core/read/decimal.h"
#include "core/read/looks.h"
#include "core/read/signature.h"

/* How many cells a line of zeros and ones has, or 0 for any other line. */
static uint64_t count_binary_cells(struct bytes line)
{
    const struct alphabet ones = alphabet_from("1");
    const struct row_shape shape = row_shape_of(&ones, trim_separators(line));
    if (shape.width > BOARD_MAX_SIDE)
        return 0;
    struct row_cells cells = cells_of(trim_separators(line), shape.separator);
    uint64_t value;
    for (struct bytes symbol; cells_next(&cells, &symbol);)
        if (symbol.size > 0 && (!decimal_parse_whole(symbol, &value) || value > 1))
            return 0;
    return shape.width;
}

/* Whether the lines from here on are rectangles of zeros and ones. The first 64 KiB settle it. */
static bool is_binary_grid(struct text text)
{
    const uint8_t *const start = text.at;
    uint64_t width = 0;
    struct bytes line;
    while (text.at - start < TEXT_POLL_BYTES && text_next_line(&text, &line)) {
        const uint64_t cells = count_binary_cells(line);
        if (trim_separators(line).size > 0 && (cells == 0 || (width > 0 && cells != width)))
            return false;
        width = cells;
    }
    return true;
}

/* `words` is how many the file's first line has, or 0 if the file is known to be a grid. */
static enum status refuse_binary_grid(const struct text *text, struct bytes line, size_t words,
                                      struct fault *fault)
{
    const char *list = "";
    if (words > 2)
        list = ", or \"format = poj\" if this is a list of holes";
    else if (words == 2)
        list = ", or \"format = zoj\" or \"format = square\" if this is a list of holes";
    return refuse(text, line.data, fault,
                  "in a grid of 0 and 1 either may be the free cell; add the line \"free = 1\" or "
                  "\"free = 0\"%s",
                  list);
}

/* Without `free`, for a file that starts with numbers: sizes above rows, poj, or something else. */
static enum status judge_numbers(struct board_reader *reader, bool guessing, struct fault *fault)
{
    struct text ahead = reader->text;
    struct bytes first;
    (void)text_next_filled_line(&ahead, &first);
    const size_t words = count_words(first);
    struct bytes line = first;
    for (int above = 0; above <= 2; above++) {
        if (!looks_like_numbers(line))
            return STATUS_OK;
        struct text rows = ahead;
        rows.at = line.data;

        /* Under sizes, a line of one or two numbers may as well belong to a list of holes. */
        if ((above == 0 || !guessing || count_binary_cells(line) > 2) && is_binary_grid(rows))
            return refuse_binary_grid(&ahead, line, guessing ? words : 0, fault);
        if (count_words(line) > 2 || !text_next_filled_line(&ahead, &line))
            break;
    }
    if (!guessing)
        return STATUS_OK;
    if (words == 1)
        return refuse(
            &ahead, first.data, fault,
            "a list of numbers starts with a line of only one; if that counts the boards, "
            "remove it; otherwise add the line \"format = poj\", \"format = zoj\" or "
            "\"format = square\", or for a grid of numbers one like \"free = 1\"");
    if (words == 2)
        return refuse(&ahead, first.data, fault,
                      "a list of numbers whose first line has two is ambiguous; add the line "
                      "\"format = zoj\" (rows columns), \"format = square\" (side holes) or "
                      "\"format = poj\" (rows columns holes), or for a grid of numbers one like "
                      "\"free = 1\"");
    reader->format = FORMAT_POJ;
    return STATUS_OK;
}

enum status settle_format(struct board_reader *reader, const struct board_options *options,
                          struct fault *fault)
{
    struct text ahead = reader->text;
    struct bytes line;
    const bool filled = text_next_filled_line(&ahead, &line);
    const bool guessing = options->format == FORMAT_AUTO;
    reader->format = guessing ? FORMAT_GRID : options->format;
    if (filled && image_kind_of(span(trim(line).data, ahead.end)) != IMAGE_NONE) {
        if (!guessing && options->format != FORMAT_IMAGE)
            return refuse(&ahead, line.data, fault,
                          "the file is an image, but format is set to a kind of text; set "
                          "\"format = image\" or \"format = auto\"");
        reader->format = FORMAT_IMAGE;
        reader->text.at = trim(line).data;
    }
    if (filled && reader->format == FORMAT_GRID && !options->free[0])
        return judge_numbers(reader, guessing, fault);
    return STATUS_OK;
}
