/* The verdict reader: what one block of a verdict file says, before any of it is believed.
 *
 * A block that cannot be read is STATUS_BAD_PROOF, with its line in the verdict file. */
#ifndef CORE_VERIFY_CLAIMS_H
#define CORE_VERIFY_CLAIMS_H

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

struct claim {
    uint64_t line; /* 0 when the block does not have the key */
    struct bytes text;
    uint64_t number;             /* the value, or a grid's count of rows */
    const struct grid_row *rows; /* of a grid that has as many as the board */
};

struct claims {
    uint64_t line;
    enum answer answer;
    struct claim of[FIELD_COUNT];
    struct json_t *object; /* what a JSON block's texts point into */
};

/* Both read the block at `cursor`, which is not at a space or the end, into zeroed `claims`. Grids
 * go in `arena`. The size of `board` bounds the memory that a block can take. */
enum status claims_read_text(struct verdict_cursor *cursor, const struct board *board,
                             struct arena *arena, struct claims *claims, struct fault *fault);
enum status claims_read_json(struct verdict_cursor *cursor, const struct board *board,
                             struct arena *arena, struct claims *claims, struct fault *fault);

/* Is due after a failure too. */
void claims_release(struct claims *claims);

/* Holds the numbers in a NO's reason against `tally`. */
enum status reason_verify(const struct claim *reason, const struct tally *tally,
                          struct fault *fault);

/* The rest serves the readers. Names are compared without regard to case. */

enum answer answer_named(struct bytes name);

/* False unless `text` is all digits, and few enough. */
bool number_in(struct bytes text, uint64_t *number);

/* Notes that the block has the key `name` on `line`. Refuses one that is unknown or repeated. */
enum status claims_add(struct claims *claims, struct bytes name, uint64_t line, enum field *field,
                       struct fault *fault);

/* Moves past `size` bytes, or past all spaces and line ends, and counts the lines. */
void cursor_advance(struct verdict_cursor *cursor, size_t size);
void cursor_skip_spaces(struct verdict_cursor *cursor);

#endif
