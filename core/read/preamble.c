#include "core/read/preamble.h"

#include <string.h>

#include "core/read/decimal.h"
#include "core/read/signature.h"

enum {
    MAX_PREAMBLE_LINES = 1000, /* not counting empty ones */
    MAX_TITLE_BYTES = 4096,
};

/* Lines of numbers */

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

/* "4", "4O" and "(4", but not "Test4" or "#4". */
static bool is_meant_as_number(struct bytes word)
{
    if (word.size == 0 || is_letter(word.data[0]) || strchr("#%/", word.data[0]))
        return false;
    return is_digit(word.data[0]) || is_digit(word.data[word.size - 1]);
}

bool looks_like_numbers(struct bytes line)
{
    struct bytes words[4];
    const size_t count = first_words(line, words);
    if (count <= 1)
        return count == 1 && is_number(words[0]);
    if (is_meant_as_number(words[0]))
        return is_number(words[1]) || (count == 3 && is_number(words[2]));
    return count == 3 && words[0].size == 1 && is_letter(words[0].data[0]) && is_number(words[1]) &&
           is_number(words[2]);
}

/* Settings */

static struct bytes leading_key(struct bytes line)
{
    size_t size = 0;
    while (size < line.size && (is_letter(line.data[size]) ||
                                (size > 0 && (line.data[size] == '_' || line.data[size] == '-'))))
        size++;
    return (struct bytes){line.data, size};
}

static bool parse_setting(struct bytes line, struct setting_line *setting)
{
    const struct bytes filled = trim(trim_separators(line));
    const struct bytes content = unquote(filled);
    const struct bytes key = leading_key(content);
    const struct bytes rest = trim(span(key.data + key.size, content.data + content.size));
    if (key.size < 2 || rest.size == 0 || rest.data[0] != '=')
        return false;

    /* "xx=x" is a row. */
    const uint8_t letter = key.data[0];
    if (count_byte(key, letter) + count_byte(key, letter ^ 0x20) == key.size)
        return false;
    setting->key = key;
    setting->value = trim(span(rest.data + 1, rest.data + rest.size));
    return true;
}

bool is_setting_line(struct bytes line)
{
    struct setting_line setting;
    return parse_setting(line, &setting);
}

/* Lines that end the preamble whatever the settings are. */
static bool ends_any_preamble(struct bytes line, const uint8_t *file_end)
{
    return line.size > MAX_TITLE_BYTES || looks_like_numbers(line) ||
           image_kind_of(span(trim(line).data, file_end)) != IMAGE_NONE;
}

/* Where the preamble ends depends on the settings, so this looks as far as any preamble can reach.
 * A setting that turns out to stand among the rows fails as a row. */
bool reader_next_setting(struct board_reader *reader, struct setting_line *setting)
{
    struct text *const text = &reader->settings;
    struct bytes line;
    while (reader->settings_seen < MAX_PREAMBLE_LINES && text_next_line(text, &line)) {
        setting->line = ++reader->settings_line;
        if (trim_separators(line).size == 0)
            continue;
        if (ends_any_preamble(line, text->end))
            break;
        reader->settings_seen++;
        if (parse_setting(line, setting))
            return true;
    }
    text->at = text->end;
    return false;
}

/* "order: row-column", "--free=#" or "free #", which would change the answer if they counted. */
static bool is_mistyped_setting(struct bytes line, struct setting_line *setting)
{
    static const char *const keys[] = {"format",      "order",       "free",
                                       "cell_pixels", "cell-pixels", "goal"};
    struct bytes rest = trim(line);
    if (rest.size > 2 && memcmp(rest.data, "--", 2) == 0)
        rest = span(rest.data + 2, rest.data + rest.size);
    setting->key = leading_key(rest);
    rest = trim(span(rest.data + setting->key.size, rest.data + rest.size));
    const bool marked = rest.size > 0 && (rest.data[0] == ':' || rest.data[0] == '=');
    rest = span(rest.data + marked, rest.data + rest.size);
    if (count_words(rest) != 1 || !take_word(&rest, &setting->value))
        return false;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (is_word(setting->key, keys[i]))
            return marked || setting->key.data[0] == (uint8_t)keys[i][0]; /* not "Free cells" */
    return false;
}

/* Rows */

static bool has_mostly_symbols(const struct alphabet *alphabet, struct cells cells)
{
    const struct alphabet usual = alphabet_from("");
    size_t all = 0;
    size_t known = 0;
    for (struct bytes symbol; cells_next(&cells, &symbol);) {
        if (symbol.size == 1 && (is_separator(symbol.data[0]) || symbol.data[0] == '"'))
            continue;
        all++;
        known += alphabet_classify(alphabet, symbol) != CELL_UNKNOWN ||
                 alphabet_classify(&usual, symbol) != CELL_UNKNOWN;
    }
    return 2 * known > all;
}

/* By characters where cells are characters, so that "# Board x" is a title. */
static bool is_mostly_symbols(const struct alphabet *alphabet, struct bytes line)
{
    const bool fields = alphabet->kind == ALPHABET_WORD || alphabet->kind == ALPHABET_BLANK;
    const enum separator separator = fields ? row_shape_of(alphabet, line).separator : RUN_TOGETHER;
    return has_mostly_symbols(alphabet, cells_of(line, separator));
}

struct symbol_pair {
    struct bytes symbols[2];
    size_t count;
};

/* Adds the symbols of a line, and returns whether there are still no more than two. */
static bool add_symbols(struct symbol_pair *pair, const struct alphabet *alphabet,
                        struct bytes line)
{
    struct cells cells = cells_of(line, row_shape_of(alphabet, line).separator);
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

/* Whether a line and the next are rows in some alphabet, or the line is the last and could be. */
static bool starts_rows(const struct alphabet *alphabet, struct bytes line, struct text after)
{
    const struct row_shape shape = row_shape_of(alphabet, line);
    const bool prose = shape.separator == SPACES && trim(line).size > 3 * shape.width;
    struct symbol_pair pair = {0};
    if ((prose && alphabet->kind == ALPHABET_DEFAULT) || !add_symbols(&pair, alphabet, line))
        return false;
    struct bytes next;
    return !text_next_filled_line(&after, &next) ||
           (same_shape(shape, row_shape_of(alphabet, next)) && add_symbols(&pair, alphabet, next));
}

/* Titles */

static bool is_banner(struct bytes line)
{
    const struct bytes content = trim(line);
    return count_byte(content, '#') == content.size;
}

static bool has_empty_field(const struct alphabet *alphabet, struct bytes line)
{
    struct cells cells = cells_of(line, row_shape_of(alphabet, line).separator);
    for (struct bytes symbol; cells_next(&cells, &symbol);)
        if (symbol.size == 0)
            return true;
    return false;
}

/* A spreadsheet saves the empty line under a title as ",,,". That is a row only if the empty field
 * is a symbol of the board, which the rows below then show. */
static void skip_empty_fields(struct text *text, const struct alphabet *alphabet)
{
    struct text ahead = *text;
    struct bytes line;
    if (alphabet->kind == ALPHABET_BLANK || !text_next_filled_line(&ahead, &line) ||
        line.data == text->at)
        return;
    const uint8_t *const filled = line.data;
    while (alphabet->kind != ALPHABET_DEFAULT && line.data - filled < TEXT_POLL_BYTES) {
        if (has_empty_field(alphabet, line))
            return;
        if (!text_next_line(&ahead, &line))
            break;
    }
    text->at = filled;
}

static enum status refuse_no_board(const struct text *text, struct bytes title, struct fault *fault)
{
    if (!title.data)
        return refuse(text, text->at, fault, "the file is empty: it has no board");
    return refuse(text, title.data, fault,
                  "no board found: \"%s\"%s is neither numbers nor a row of cells, and none follow",
                  show(trim(title)).text, name_unusual_character(title).text);
}

enum status skip_preamble(struct text *text, const struct alphabet *alphabet,
                          enum board_format format, struct fault *fault)
{
    const bool list = format == FORMAT_POJ || format == FORMAT_ZOJ || format == FORMAT_SQUARE;
    struct text ahead = *text;
    struct text past_banners = *text; /* lines of "#" are rows, unless a list of holes follows */
    bool banners = false;
    struct bytes line;
    struct bytes first_title = {0};
    for (size_t seen = 0; seen < MAX_PREAMBLE_LINES && text_next_filled_line(&ahead, &line);
         seen++) {
        if (ends_any_preamble(line, text->end)) {
            if (looks_like_numbers(line) && (list || count_words(line) > 2))
                *text = past_banners;
            return STATUS_OK;
        }
        struct setting_line setting;
        if (is_banner(line)) {
            banners = true;
        } else if (!parse_setting(line, &setting)) {
            if (is_mostly_symbols(alphabet, line) || starts_rows(alphabet, line, ahead))
                return STATUS_OK;
            if (is_mistyped_setting(line, &setting))
                return refuse(text, line.data, fault,
                              "this line looks like a setting; write it as \"%s = %s\"",
                              show(setting.key).text, show(setting.value).text);
            first_title = first_title.data ? first_title : line;
        }
        skip_empty_fields(&ahead, alphabet);
        past_banners = ahead;
        if (!banners)
            *text = ahead;
    }

    /* What is left may still be rows: of "#", or of nothing but empty fields. */
    ahead = *text;
    while (alphabet->kind != ALPHABET_DEFAULT && text_next_line(&ahead, &line))
        if (count_byte(line, ' ') < line.size && trim_separators(line).size == 0)
            return STATUS_OK;
    return banners ? STATUS_OK : refuse_no_board(text, first_title, fault);
}

static bool is_as_wide(const struct alphabet *alphabet, struct bytes title, struct bytes row)
{
    const struct row_shape shape = row_shape_of(alphabet, row);
    if (alphabet->kind != ALPHABET_BLANK && trim_separators(title).size > 2 &&
        count_byte(trim_separators(title), (uint8_t)shape.separator) == 0)
        title = trim_separators(title); /* one field of text, which a spreadsheet has filled up */
    if (count_byte(trim(title), ' ') > 0 && trim(title).size > 2 * trim(row).size &&
        !has_mostly_symbols(alphabet, cells_of(title, shape.separator)))
        return false; /* a sentence, even if it has as many words or commas as a row */
    return row_width(title, shape.separator) == shape.width;
}

enum status check_titles(const struct text *text, struct bytes titles,
                         const struct alphabet *alphabet, struct bytes first_row,
                         struct fault *fault)
{
    struct text above = {text->start, titles.data, titles.data + titles.size, titles.data,
                         text->host};
    struct bytes line;
    while (text_next_filled_line(&above, &line)) {
        if (is_setting_line(line))
            continue;
        const bool wide = first_row.data && is_as_wide(alphabet, line, first_row);
        if (wide || is_mostly_symbols(alphabet, line))
            return refuse(text, line.data, fault,
                          "\"%s\" is %s, so it is no title, but it is no row of the board either; "
                          "mend the row, or remove or reword the title",
                          show(trim(line)).text,
                          wide ? "as wide as the rows" : "made mostly of cell symbols");
    }
    return STATUS_OK;
}
