#include "core/read/preamble.h"

#include "core/base/utf8.h"
#include "core/read/grid/hints.h"
#include "core/read/setting_line.h"
#include "core/read/signature.h"
#include "core/read/title.h"

enum {
    MAX_PREAMBLE_BYTES = 64 << 10,
    MAX_TITLE_BYTES = 4096,
    FULL_WIDTH_OFFSET = 0xfee0, /* from ASCII to the forms that East Asian keyboards type */
};

/* Lines that end the preamble whatever the settings are. */
static bool ends_any_preamble(const struct text *text, struct bytes line)
{
    const struct bytes rest = span(trim(line).data, text->end);
    if (line.data - text->start > MAX_PREAMBLE_BYTES || line.size > MAX_TITLE_BYTES ||
        is_image(rest) || is_npy(rest))
        return true;
    const uint64_t dots = count_byte(line, '.');
    if (dots > 0 && dots + count_byte(line, '#') + count_byte(line, 'x') == line.size)
        return true;
    const struct word_count count = count_words(line, text->separator);
    return count.leading_numbers >= 2 || (count.leading_numbers == 1 && count.words == 1);
}

/* Where the preamble ends depends on the settings, so this looks as far as any preamble can reach.
 * A setting that turns out to stand among the rows fails as a row. */
bool reader_next_setting(struct board_reader *reader, struct setting_line *setting)
{
    struct text *const text = &reader->settings;
    struct bytes line;
    while (text_next_line(text, &line) && !ends_any_preamble(text, line)) {
        setting->line = ++reader->settings_line;
        if (!parse_separator_line(line, &text->separator) &&
            parse_setting_line(line, text->separator, setting))
            return true;
    }
    text->at = text->end;
    return false;
}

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

/* "[[1, 0]," or "array([[1, 0],", as Python and JSON print a matrix. */
static bool starts_bracketed_list(struct bytes line)
{
    const struct bytes content = trim(trim_separators(line, 0));
    return is_word(content, "[") || starts_with(content, "array([") ||
           (starts_with(content, "[[") && count_byte(content, ']') > 0);
}

/* Passing over a line that is meant as a setting or as numbers would change the answer. */
static enum status check_title(const struct board_reader *reader, struct bytes line,
                               struct fault *fault)
{
    const struct text *const text = &reader->text;
    uint8_t buffer[MAX_TITLE_BYTES];
    const struct bytes plain = spell_plainly(line, buffer);
    if (plain.size < line.size && (is_setting_line(plain, text->separator) ||
                                   count_words(plain, text->separator).leading_numbers >= 2))
        return refuse(text, line.data, fault,
                      "this line has a character%s that only looks like a plain one; type it "
                      "again as \"%s\"",
                      name_unusual_character(line).text, show(trim(plain)).text);
    return check_title_sets_nothing(reader, line.data, plain, fault);
}

static bool is_blank(const struct text *text, struct bytes line)
{
    uint8_t buffer[MAX_TITLE_BYTES];
    return trim_separators(spell_plainly(line, buffer), text->separator).size == 0;
}

/* "=====" or "-----" under a title, unless it is as long as the next line and could be its like. */
static bool is_underline(const struct alphabet *alphabet, struct bytes line, struct text below)
{
    const struct bytes content = trim(trim_separators(line, below.separator));
    struct bytes next;
    return content.size >= 3 && is_one_of(content.data[0], "=-") &&
           count_byte(content, content.data[0]) == content.size &&
           alphabet->free[0] != content.data[0] && text_next_filled_line(&below, &next) &&
           (alphabet->kind == ALPHABET_DEFAULT || trim(next).size != content.size);
}

/* A list has no rows, so above it "#####" is a comment too. */
static bool list_follows_hashes(const struct board_options *options, struct text below)
{
    if (options->format != FORMAT_AUTO)
        return options->format != FORMAT_GRID && options->format != FORMAT_SHAPE;
    const struct alphabet alphabet = alphabet_from("", below.separator);
    struct bytes line;
    while (!options->free[0] && text_next_filled_line(&below, &line))
        if (ends_any_preamble(&below, line) ||
            (!starts_with(trim(line), "#") && !is_title(&alphabet, line, &below)))
            return count_words(line, below.separator).leading_numbers > 2;
    return false;
}

static struct alphabet alphabet_for_titles(const struct board_options *options)
{
    if (options->format == FORMAT_SHAPE)
        return alphabet_of_shape(string_bytes(""));
    const bool grid = options->format == FORMAT_AUTO || options->format == FORMAT_GRID;
    return alphabet_from(grid ? options->free : "", 0);
}

static enum status refuse_no_board(const struct text *text, struct bytes title, struct fault *fault)
{
    if (!title.data)
        return refuse(text, text->at, fault, "the file is empty: it has no board");
    (void)refuse(text, title.data, fault,
                 "no board found: \"%s\"%s is neither numbers nor a row of cells, and none follow",
                 show(trim(title)).text, name_unusual_character(title).text);
    return hint_at_symbols(text, title, fault);
}

/* What is known on the way down. */
struct descent {
    const struct board_options *options;
    struct alphabet alphabet;
    struct bytes first_title;
    bool has_hashes; /* a line has started with one, so that `above_list` is known */
    bool above_list;
};

static bool is_passed_over(struct descent *descent, struct bytes line, const struct text *below)
{
    const bool hash = starts_with(trim(line), "#");
    if (hash && !descent->has_hashes)
        descent->above_list = list_follows_hashes(descent->options, *below);
    descent->has_hashes |= hash;
    return (hash && descent->above_list) || is_title(&descent->alphabet, line, below) ||
           (descent->first_title.data && is_underline(&descent->alphabet, line, *below));
}

/* Judges a line that has more than separators. `*belongs` tells whether it is of the preamble. */
static enum status take_top_line(const struct board_reader *reader, struct descent *descent,
                                 struct bytes line, struct text *below, bool *belongs,
                                 struct fault *fault)
{
    *belongs = true;
    if (starts_bracketed_list(line))
        return refuse(below, line.data, fault,
                      "the file is a list in brackets, as Python or JSON prints it; write a row on "
                      "each line without brackets, or save it as .npy with numpy.save");
    if (parse_separator_line(line, &below->separator)) {
        descent->alphabet.separator = below->separator;
        return below->separator
                   ? STATUS_OK
                   : refuse(below, line.data, fault,
                            "\"sep=\" must be followed by a tab, a space or one of ,;|:/!&^~");
    }
    if (is_setting_line(line, below->separator) || is_blank(below, line))
        return STATUS_OK;
    *belongs = is_passed_over(descent, line, below);
    if (*belongs && !descent->first_title.data)
        descent->first_title = line;

    /* Only with `free` can a row be made of full-width characters. */
    return *belongs || !descent->options->free[0] ? check_title(reader, line, fault) : STATUS_OK;
}

enum status skip_preamble(struct board_reader *reader, const struct board_options *options,
                          struct fault *fault)
{
    struct text *const text = &reader->text;
    struct descent descent = {.options = options, .alphabet = alphabet_for_titles(options)};
    bool has_separators = false; /* below the preamble, which is all that a blank sheet has */
    struct bytes line;
    reader->preamble = span(text->at, text->at);
    for (struct text below = *text; text_next_line(&below, &line);) {
        if (trim_separators(line, below.separator).size == 0) {
            has_separators |= count_byte(line, ' ') < line.size;
            continue;
        }
        if (ends_any_preamble(&below, line))
            return STATUS_OK;
        bool belongs;
        const enum status status = take_top_line(reader, &descent, line, &below, &belongs, fault);
        if (status != STATUS_OK || !belongs)
            return status;
        *text = below;
        reader->preamble = span(reader->preamble.data, text->at);
        has_separators = false;
    }
    return has_separators && descent.alphabet.kind != ALPHABET_DEFAULT
               ? STATUS_OK
               : refuse_no_board(text, descent.first_title, fault);
}

enum status check_titles(const struct board_reader *reader, const struct alphabet *alphabet,
                         struct row_shape rows, struct fault *fault)
{
    struct text above = text_within(&reader->text, reader->preamble);
    for (struct bytes line; text_next_filled_line(&above, &line);)
        if (!is_setting_line(line, above.separator) && title_may_be_row(alphabet, line, rows))
            return refuse(&reader->text, line.data, fault,
                          "\"%s\" could be a title or a row; if it is a title, put \"# \" before "
                          "it or remove it; if it is a row, mend it or put a size line above it",
                          show(trim(line)).text);
    return STATUS_OK;
}
