/* NumPy's .npy: an array of two axes is a board, and one of three is a stack of boards. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "core/base/chunk.h"
#include "core/read/bitmap.h"
#include "core/read/decimal.h"
#include "core/read/format.h"
#include "core/read/npy/header.h"

struct npy_state {
    struct npy_header header;
    const uint8_t *elements;
    uint64_t free; /* patterns; `hole` is `free` until another value has been met */
    uint64_t hole;
    bool knows_hole;
};

DEFINE_STATE_OF(npy_state)

static enum status check_length(const struct board_reader *reader, const struct npy_header *header,
                                struct fault *fault)
{
    const struct text *const text = &reader->text;
    const uint64_t board_bytes = header->rows * header->columns * header->type.size;
    const uint64_t bytes = (uint64_t)(text->end - text->at);
    if (header->boards == 0)
        return refuse(text, NULL, fault, "the stack is empty: it has no board");
    if (header->boards > bytes / board_bytes)
        return refuse(text, NULL, fault,
                      "the .npy file is cut short: %" PRIu64 " bytes are too few for %" PRIu64
                      " board%s of %" PRIu64 " by %" PRIu64,
                      bytes, header->boards, plural(header->boards), header->rows, header->columns);
    if (bytes > header->boards * board_bytes)
        return refuse(text, NULL, fault,
                      "stray data follows the array; to save several boards, join them with "
                      "numpy.stack");
    return STATUS_OK;
}

/* Offers the first two values of the array as `free`. */
static enum status hint_at_values(const struct board_reader *reader, struct element_type type,
                                  struct fault *fault)
{
    struct text text = reader->text;
    const uint64_t first = element_load(text.at, type.size);
    uint64_t second = type.kind == ELEMENT_BOOLEAN ? !first : first;
    for (; text.at < text.end && (second == first || same_element(type, first, second));
         text_poll(&text)) {
        second = element_load(text.at, type.size);
        text.at += type.size;
    }
    const struct shown values[2] = {show_element(type, first), show_element(type, second)};
    const bool numbers[2] = {is_number(string_bytes(values[0].text)),
                             is_number(string_bytes(values[1].text))};
    if (same_element(type, first, second) || !numbers[0] || !numbers[1])
        return add_to_reason(fault,
                             "; give --free %s if cells of that value are free, or another number "
                             "if they are holes" OR_IN_THE_INI_FILE,
                             values[!numbers[0]].text);
    return add_to_reason(fault, "; give --free %s or --free %s" OR_IN_THE_INI_FILE, values[0].text,
                         values[1].text);
}

enum status npy_start(struct board_reader *reader, const struct board_options *options,
                      struct fault *fault)
{
    struct npy_state *const npy = state_of(reader);
    const struct npy_header *const header = &npy->header;
    *npy = (struct npy_state){0};
    enum status status = take_npy_header(&reader->text, &npy->header, fault);
    if (status == STATUS_OK)
        status = check_board_size(reader, NULL, header->rows, header->columns, fault);
    if (status == STATUS_OK)
        status = check_length(reader, header, fault);
    if (status != STATUS_OK)
        return status;
    const struct bytes free = unquote(trim(string_bytes(options->free)));
    if (!element_from_text(header->type, free, &npy->free)) {
        if (free.size > 0)
            (void)refuse(&reader->text, NULL, fault,
                         "free is set to \"%s\", which is no number that this array can hold",
                         show(free).text);
        else
            (void)refuse(&reader->text, NULL, fault, "an array does not say which value is free");
        return hint_at_values(reader, header->type, fault);
    }
    npy->hole = npy->free;
    npy->elements = reader->text.at;
    (void)snprintf(reader->read_as, sizeof reader->read_as, "npy, free %s", show(free).text);
    return STATUS_OK;
}

/* Up to 64 elements, `step` bytes apart. */
struct run {
    const uint8_t *at;
    size_t step;
    size_t count;
};

/* A bit for each element of a run that has the pattern of a free cell, or of a hole. */
struct matches {
    uint64_t free;
    uint64_t hole;
};

static inline struct matches match_bytes(struct run run, uint8_t free, uint8_t hole,
                                         const uint8_t *end)
{
    struct matches matches = {0};
    for (size_t i = 0; i < run.count; i += CHUNK_SIZE) {
        const chunk bytes = chunk_load(run.at + i, end);
        matches.free |= (uint64_t)chunk_bits(bytes == free) << i;
        matches.hole |= (uint64_t)chunk_bits(bytes == hole) << i;
    }
    return matches;
}

static inline struct matches match_elements(const struct npy_state *npy, struct run run,
                                            size_t size)
{
    struct matches matches = {0};
    for (size_t i = run.count; i-- > 0;) {
        const uint64_t pattern = element_load(run.at + i * run.step, size);
        matches.free = 2 * matches.free + (pattern == npy->free);
        matches.hole = 2 * matches.hole + (pattern == npy->hole);
    }
    return matches;
}

/* For the elements that have neither pattern: the first hole, another spelling, or a third value.
 */
__attribute__((cold)) static enum status settle_others(struct board_reader *reader, struct run run,
                                                       uint64_t others, uint64_t *word,
                                                       struct fault *fault)
{
    struct npy_state *const npy = state_of(reader);
    const struct element_type type = npy->header.type;
    for (; others; others &= others - 1) {
        const size_t i = (size_t)__builtin_ctzll(others);
        const uint64_t pattern = element_load(run.at + i * run.step, type.size);
        if (same_element(type, pattern, npy->free)) {
            *word |= UINT64_C(1) << i;
            continue;
        }
        if (npy->knows_hole && !same_element(type, pattern, npy->hole))
            return refuse(&reader->text, NULL, fault,
                          "board %" PRIu64 " has the value %s, but free is %s and %s was taken for "
                          "the hole; save a mask of two values, such as array == %s",
                          reader->boards + 1, show_element(type, pattern).text,
                          show_element(type, npy->free).text, show_element(type, npy->hole).text,
                          show_element(type, npy->free).text);
        npy->hole = pattern;
        npy->knows_hole = true;
    }
    return STATUS_OK;
}

static inline enum status pack_run(struct board_reader *reader, struct run run, uint64_t *word,
                                   struct fault *fault)
{
    const struct npy_state *const npy = state_of(reader);
    const size_t size = npy->header.type.size;
    struct matches matches;
    if (run.step == 1)
        matches = match_bytes(run, (uint8_t)npy->free, (uint8_t)npy->hole, reader->text.end);
    else if (size <= 2) /* constant sizes, so that each loop has a plain load */
        matches = size == 1 ? match_elements(npy, run, 1) : match_elements(npy, run, 2);
    else
        matches = size == 4 ? match_elements(npy, run, 4) : match_elements(npy, run, 8);
    const uint64_t inside = last_word_mask(run.count);
    const uint64_t others = ~(matches.free | matches.hole) & inside;
    *word = matches.free & inside;
    return others ? settle_others(reader, run, others, word, fault) : STATUS_OK;
}

/* One board's elements, with the bytes from one to its neighbours. */
struct view {
    const uint8_t *at;
    size_t row_step;
    size_t column_step;
};

static enum status pack_by_rows(struct board_reader *reader, struct view view,
                                const struct board *board, uint64_t *bitmap, struct fault *fault)
{
    const size_t columns = board->columns;
    for (size_t row = 0; row < board->rows; row++, view.at += view.row_step) {
        if (cancelled_at_row(reader->text.host, row, 8 * board->stride))
            return STATUS_CANCELLED;
        for (size_t left = 0; left < columns; left += 64) {
            const struct run run = {view.at + left * view.column_step, view.column_step,
                                    MIN(columns - left, 64)};
            if (pack_run(reader, run, bitmap++, fault) != STATUS_OK)
                return STATUS_BAD_INPUT;
        }
    }
    return STATUS_OK;
}

/* Exchanges bit i of word j with bit j of word i, in ever smaller squares. */
static void transpose_bits(uint64_t words[64])
{
    uint64_t low = UINT32_MAX;
    for (size_t side = 32; side > 0; side /= 2, low ^= low << side)
        for (size_t first = 0; first < 64; first += 2 * side)
            for (size_t i = first; i < first + side; i++) {
                const uint64_t differing = (words[i] >> side ^ words[i + side]) & low;
                words[i] ^= differing << side;
                words[i + side] ^= differing;
            }
}

/* In Fortran's order columns are contiguous, so squares of 64 are packed by them and turned. */
static enum status pack_by_columns(struct board_reader *reader, struct view view,
                                   const struct board *board, uint64_t *bitmap, struct fault *fault)
{
    for (size_t left = 0, squares = 0; left < board->columns; left += 64)
        for (size_t top = 0; top < board->rows; top += 64) {
            if (++squares % 128 == 0 && host_cancelled(reader->text.host))
                return STATUS_CANCELLED;
            uint64_t words[64] = {0};
            struct run run = {NULL, view.row_step, MIN(board->rows - top, 64)};
            for (size_t i = 0; i < MIN(board->columns - left, 64); i++) {
                run.at = view.at + top * view.row_step + (left + i) * view.column_step;
                if (pack_run(reader, run, &words[i], fault) != STATUS_OK)
                    return STATUS_BAD_INPUT;
            }
            transpose_bits(words);
            for (size_t i = 0; i < run.count; i++)
                bitmap[(top + i) * board->stride + left / 64] = words[i];
        }
    return STATUS_OK;
}

enum status npy_next(struct board_reader *reader, struct arena *arena, struct board *board,
                     struct fault *fault)
{
    const struct npy_state *const npy = state_of(reader);
    const struct npy_header *const header = &npy->header;
    uint64_t *const bitmap = allocate_board(arena, header->rows, header->columns, board);
    if (!bitmap)
        return STATUS_NO_MEMORY;
    const size_t size = header->type.size;
    const struct view by_rows = {reader->text.at, header->columns * size, size};
    const struct view by_columns = {npy->elements + reader->boards * size, header->boards * size,
                                    header->rows * header->boards * size};

    /* In Fortran's order the boards are interleaved, and the cursor only measures progress. */
    reader->text.at += header->rows * header->columns * size;
    reader->at_end = reader->boards + 1 == header->boards;
    return header->fortran_order ? pack_by_columns(reader, by_columns, board, bitmap, fault)
                                 : pack_by_rows(reader, by_rows, board, bitmap, fault);
}
