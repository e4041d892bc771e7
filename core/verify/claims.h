/* The verdict reader: what one block of a verdict file says, before any of it is believed.
 *
 * A block that cannot be read is STATUS_BAD_PROOF, with its line in the verdict file. */
#ifndef CORE_VERIFY_CLAIMS_H
#define CORE_VERIFY_CLAIMS_H

#include <sys/param.h>

#include "core/base/text.h"
#include "core/model/fields.h"
#include "core/verify/verify.h"

enum answer {
    ANSWER_NONE,
    ANSWER_YES,
    ANSWER_NO,
    ANSWER_ERROR,
};

struct grid_row {
    struct bytes symbols;
    uint64_t line;
};

struct region_claim {
    uint64_t line;
    struct bytes colour;
    uint64_t numbers[REGION_FIELDS];
};

struct claim {
    uint64_t line;   /* 0 when the block does not have the key */
    uint64_t number; /* the value, 1 for yes, or how many rows or regions there are */
    union {
        struct bytes text;
        double real;
        struct grid_row *rows;              /* the first, up to as many as the board has */
        const struct region_claim *regions; /* NULL unless they are listed */
    };
};

struct claims {
    uint64_t line;
    enum answer answer;
    enum field latest;
    struct claim of[FIELD_COUNT];
};

/* One verdict under examination. */
struct trial {
    const struct claims *claims;
    const struct board *board;
    const struct host *host;
    struct arena *arena;
    struct fault *fault;
};

/* Both read the block at `cursor`, which is not at a space or the end, into zeroed `claims`. Those
 * point into the file and `arena`. */
enum status claims_read_text(struct verdict_cursor *cursor, const struct board *board,
                             struct arena *arena, struct claims *claims, struct fault *fault);
enum status claims_read_json(struct verdict_cursor *cursor, const struct board *board,
                             struct arena *arena, struct claims *claims, struct fault *fault);

/* Holds the numbers in a NO's reason against `tally`. */
enum status reason_verify(const struct claim *reason, const struct solution *solution,
                          struct fault *fault);

/* The rest serves the readers. Names are compared without regard to case. */

enum answer answer_named(struct bytes name);

/* False unless `text` is all digits, and few enough. */
bool number_in(struct bytes text, uint64_t *number);

/* Notes that the block has the key `name` on `line`. Refuses one that is unknown or repeated. */
enum status claims_add(struct claims *claims, struct bytes name, uint64_t line, enum field *field,
                       struct fault *fault);

enum status claim_begin_grid(struct claim *claim, const struct board *board, struct arena *arena);

static inline void claim_add_row(struct claim *claim, const struct board *board,
                                 struct grid_row row)
{
    if (claim->number < board->rows)
        claim->rows[claim->number] = row;
    claim->number++;
}

/* Moves past `size` bytes within a line, and then past all spaces and line ends. */
static inline void cursor_pass(struct verdict_cursor *cursor, size_t size)
{
    const uint8_t *const end = cursor->rest.data + cursor->rest.size;
    const uint8_t *at = cursor->rest.data + size;
    for (; at < end && (is_padding(*at) || is_line_break(*at)); at++)
        cursor->line += is_line_break(*at) && !starts_with(span(at, end), "\r\n");
    cursor->rest = span(at, end);
}

#endif
