#include "core/read/grid/cells.h"

#include "core/base/chunk.h"
#include "core/model/board.h"
#include "core/read/decimal.h"

enum {
    MAX_ROW_BYTES = 64 * BOARD_MAX_SIDE /* a longer line is too wide, and is not looked into */
};

/* Whether a line is ASCII without separators, so that each byte can be a cell. */
static bool is_plain(struct bytes line)
{
    for (size_t offset = 0; offset < line.size; offset += CHUNK_SIZE) {
        const chunk bytes = chunk_load(line.data + offset, line.data + line.size);
        const chunk_matches others =
            (bytes <= ' ') | (bytes >= 0x80) | (bytes == ',') | (bytes == ';');
        if (chunk_bits(others) & chunk_first(line.size - offset))
            return false;
    }
    return true;
}

/* Whether a line without separators is one field, as in a table of one column. A number is, if it
 * cannot be a run of two symbols: "1.0" is one cell beside a free 1, and "1.1" is three. */
static bool is_one_field(const struct alphabet *alphabet, struct bytes content)
{
    if (alphabet->kind == ALPHABET_WORD || alphabet->kind == ALPHABET_BLANK)
        return true;
    if (content.size == 3 && unquote(content).size == 1 && content.data[0] == '"')
        return true;
    if (!alphabet->numeric || is_all_digits(content) || !is_number(content))
        return false;
    uint8_t other = 0;
    for (size_t i = 0; i < content.size; i++) {
        if (content.data[i] == alphabet->free[0])
            continue;
        if (other && content.data[i] != other)
            return true;
        other = content.data[i];
    }
    return false;
}

static bool has(struct bytes text, enum separator separator)
{
    return memchr(text.data, (int)separator, text.size) != NULL;
}

enum separator separator_of(const struct alphabet *alphabet, struct bytes line)
{
    static const enum separator by_rank[] = {SEMICOLONS, COMMAS, TABS, SPACES};
    if (alphabet->separator)
        return (enum separator)alphabet->separator;
    const struct bytes content = trim(line);
    for (size_t i = 0; i < sizeof by_rank / sizeof *by_rank; i++)
        if (has(content, by_rank[i]) && alphabet->free_bytes[0] != (uint8_t)by_rank[i])
            return by_rank[i];

    /* Tabs around one cell or none are empty fields, and around a run of cells they are padding. */
    const bool field = is_one_field(alphabet, content);
    if ((field || content.size == 0 || is_one_character(content)) && has(line, TABS))
        return TABS;
    return field ? SPACES : RUN_TOGETHER;
}

uint64_t row_width(struct bytes line, enum separator separator)
{
    if (is_delimiter(separator))
        return count_byte(line, (uint8_t)separator) + 1;
    struct row_cells cells = cells_of(line, separator);
    struct bytes symbol;
    uint64_t width = 0;
    while (width <= BOARD_MAX_SIDE && cells_next(&cells, &symbol))
        width++;
    return width;
}

struct row_shape row_shape_of(const struct alphabet *alphabet, struct bytes line)
{
    if (line.size > MAX_ROW_BYTES)
        return (struct row_shape){RUN_TOGETHER, line.size};
    if (!alphabet->separator && is_plain(line) && !is_one_field(alphabet, line))
        return (struct row_shape){RUN_TOGETHER, line.size};
    const enum separator separator = separator_of(alphabet, line);
    return (struct row_shape){separator, row_width(line, separator)};
}

bool has_empty_field(const struct alphabet *alphabet, struct bytes line)
{
    struct row_cells cells = cells_in(alphabet, line);
    for (struct bytes symbol; cells_next(&cells, &symbol);)
        if (symbol.size == 0)
            return true;
    return false;
}
