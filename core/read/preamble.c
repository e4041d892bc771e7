#include "core/read/preamble.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/read/looks.h"
#include "core/read/signature.h"

enum {
    MAX_PREAMBLE_BYTES = 64 << 10,
    FULL_WIDTH_OFFSET = 0xfee0, /* from ASCII to the forms that East Asian keyboards type */
};

/* Made of ".", "#" and "x" alone, and more than a banner of "#". */
static bool is_usual_row(struct bytes line)
{
    const uint64_t others = count_byte(line, '.') + count_byte(line, 'x');
    return others > 0 && others + count_byte(line, '#') == line.size;
}

/* Lines that end the preamble whatever the settings are. */
static bool ends_any_preamble(const struct text *text, struct bytes line)
{
    return line.data - text->start > MAX_PREAMBLE_BYTES || line.size > MAX_TITLE_BYTES ||
           is_usual_row(line) || looks_like_numbers(line) ||
           image_kind_of(span(trim(line).data, text->end)) != IMAGE_NONE;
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

/* Where the preamble ends depends on the settings, so this looks as far as any preamble can reach.
 * A setting that turns out to stand among the rows fails as a row. */
bool reader_next_setting(struct board_reader *reader, struct setting_line *setting)
{
    struct text *const text = &reader->settings;
    struct bytes line;
    while (text->at - text->start <= MAX_PREAMBLE_BYTES && text_next_line(text, &line)) {
        setting->line = ++reader->settings_line;
        if (trim_separators(line).size > 0 && ends_any_preamble(text, line))
            break;
        /* "sep=;" is a hint for Excel. */
        if (parse_setting(line, setting) && !is_word(setting->key, "sep"))
            return true;
    }
    text->at = text->end;
    return false;
}

/* "order: row-column", "--free=#" or "free #", which would change the answer if they counted.
 * "Goal: tile it" is a title, but an order may well be written as two words. */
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
    rest = trim(span(rest.data + marked, rest.data + rest.size));
    if (is_word(rest, "row column"))
        setting->value = (struct bytes){(const uint8_t *)"row-column", rest.size};
    else if (count_words(rest) != 1 || !take_word(&rest, &setting->value))
        return false;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (is_word(setting->key, keys[i]))
            return marked || setting->key.data[0] == (uint8_t)keys[i][0]; /* not "Free cells" */
    return false;
}

/* Titles */

/* The line as it looks: with plain spaces for invisible characters, and ASCII for full-width ones.
 * `plain` has room for the line. */
static struct bytes spell_plainly(struct bytes line, uint8_t *plain)
{
    size_t size = 0;
    for (size_t at = 0; at < line.size;) {
        const struct character character = utf8_decode(line.data + at, line.size - at);
        const uint32_t code = character.code;
        const bool full_width = code >= FULL_WIDTH_OFFSET + '!' && code <= FULL_WIDTH_OFFSET + '~';
        if (full_width || is_invisible(code)) {
            plain[size++] = full_width ? (uint8_t)(code - FULL_WIDTH_OFFSET) : ' ';
        } else {
            memcpy(plain + size, line.data + at, character.size);
            size += character.size;
        }
        at += character.size;
    }
    return (struct bytes){plain, size};
}

/* Passing over a line that is meant as a setting or as numbers would change the answer. */
static enum status check_title_means_nothing(const struct text *text, struct bytes line,
                                             struct fault *fault)
{
    uint8_t buffer[MAX_TITLE_BYTES];
    const struct bytes plain = spell_plainly(line, buffer);
    struct setting_line setting;
    if (plain.size < line.size && (is_setting_line(plain) || looks_like_numbers(plain)))
        return refuse(text, line.data, fault,
                      "this line has a character%s that only looks like a plain one; type it "
                      "again as \"%s\"",
                      name_unusual_character(line).text, show(trim(plain)).text);
    if (is_mistyped_setting(plain, &setting))
        return refuse(text, line.data, fault,
                      "this line looks like a setting; write it as \"%s = %s\"",
                      show(setting.key).text, show(setting.value).text);
    return STATUS_OK;
}

/* "#####" or "### Board ###": a row, unless a list of holes follows. */
static bool is_banner(struct bytes line)
{
    const struct bytes content = trim(line);
    return content.data[0] == '#' && count_byte(content, '.') == 0 &&
           2 * count_byte(content, '#') + count_byte(content, ' ') > content.size;
}

/* For a line of nothing but separators. */
static bool is_row_of_empty_fields(const struct alphabet *alphabet, struct bytes line)
{
    if (alphabet->kind == ALPHABET_BLANK)
        return count_byte(line, ' ') < line.size;
    return alphabet->kind != ALPHABET_DEFAULT && trim(line).size > 0;
}

static bool has_empty_field(const struct alphabet *alphabet, struct bytes line)
{
    struct row_cells cells = cells_of(line, row_shape_of(alphabet, line).separator);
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
        if (!text_next_line(&ahead, &line) || count_byte(line, ' ') == line.size)
            break;
    }
    text->at = filled;
}

static enum status refuse_no_board(const struct text *text, struct bytes title, struct fault *fault)
{
    if (!title.data)
        return refuse(text, text->at, fault, "the file is empty: it has no board");
    return refuse(text, title.data, fault,
                  "no board found: \"%s\"%s is neither numbers nor a row of cells, and none "
                  "follow; if it is a row, name its free symbol in a line \"free = ...\"",
                  show(trim(title)).text, name_unusual_character(title).text);
}

enum top_line {
    TOP_EMPTY,
    TOP_SETTING,
    TOP_BANNER,
    TOP_TITLE,
    TOP_BOARD,
};

static enum top_line classify(const struct alphabet *alphabet, struct bytes line, struct text after)
{
    if (trim_separators(line).size == 0)
        return is_row_of_empty_fields(alphabet, line) ? TOP_BOARD : TOP_EMPTY;
    if (ends_any_preamble(&after, line))
        return TOP_BOARD;
    if (is_banner(line))
        return TOP_BANNER;
    if (is_setting_line(line))
        return TOP_SETTING;
    if (is_mostly_symbols(alphabet, line) || starts_rows(alphabet, line, after))
        return TOP_BOARD;
    return TOP_TITLE;
}

enum status skip_preamble(struct text *text, const struct alphabet *alphabet, bool list,
                          struct fault *fault)
{
    struct text past_banners = *text;
    bool banners = false;
    struct bytes first_title = {0};
    struct bytes line;
    for (struct text ahead = *text; text_next_line(&ahead, &line);) {
        const enum top_line kind = classify(alphabet, line, ahead);
        if (kind == TOP_EMPTY)
            continue;
        if (kind == TOP_BOARD) {
            if (alphabet->kind == ALPHABET_DEFAULT && looks_like_numbers(line) &&
                (list || count_words(line) > 2))
                *text = past_banners;
            return STATUS_OK;
        }
        if (kind == TOP_TITLE && check_title_means_nothing(text, line, fault) != STATUS_OK)
            return STATUS_BAD_INPUT;
        if (kind == TOP_TITLE && !first_title.data)
            first_title = line;
        skip_empty_fields(&ahead, alphabet);
        past_banners = ahead;
        banners |= kind == TOP_BANNER;
        if (!banners)
            *text = ahead;
    }
    return banners ? STATUS_OK : refuse_no_board(text, first_title, fault);
}

enum status check_titles(const struct text *text, struct bytes titles,
                         const struct alphabet *alphabet, struct bytes first_row,
                         struct fault *fault)
{
    if (titles.size == 0)
        return STATUS_OK;
    struct text above = {text->start, titles.data, titles.data + titles.size, titles.data,
                         text->host};
    const struct bytes row = trim(first_row);
    const struct row_shape shape =
        row.data ? row_shape_of(alphabet, first_row) : (struct row_shape){0};
    struct bytes line;
    while (text_next_filled_line(&above, &line)) {
        if (is_setting_line(line))
            continue;
        const bool wide = row.data && is_as_wide(alphabet, line, shape, row.size);
        if (wide || is_mostly_symbols(alphabet, line))
            return refuse(text, line.data, fault,
                          "\"%s\" is %s, so it is no title, but it is no row of the board either; "
                          "mend the row, or remove or reword the title",
                          show(trim(line)).text,
                          wide ? "as wide as the rows" : "made mostly of cell symbols");
    }
    return STATUS_OK;
}
