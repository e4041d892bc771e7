/* JSON verdicts: objects one after another, each on a line or spread over many as jq prints them.
 */
#include "core/verify/claims.h"

#include <jansson.h>
#include <string.h>

#include "core/base/quote.h"

enum {
    /* Generous room for the indentation of a row, and for all that is not a grid. */
    BYTES_AROUND_ROW = 32,
    BYTES_OF_FIELDS = 1 << 16,
    BYTES_OF_ESCAPE = 6, /* some encoders write < and > as \u003c and \u003e */
};

static struct bytes json_bytes(const json_t *string)
{
    return (struct bytes){(const uint8_t *)json_string_value(string), json_string_length(string)};
}

static bool is_array_of_strings(const json_t *value)
{
    for (size_t index = 0; index < json_array_size(value); index++) {
        if (!json_is_string(json_array_get(value, index)))
            return false;
    }
    return json_is_array(value);
}

static enum status read_grid(const json_t *array, const struct board *board, struct arena *arena,
                             struct claim *claim)
{
    claim->number = json_array_size(array);
    if (claim->number != board->rows)
        return STATUS_OK;
    struct grid_row *rows = arena_alloc(arena, board->rows, sizeof *rows);
    if (!rows)
        return STATUS_NO_MEMORY;
    for (size_t row = 0; row < board->rows; row++)
        rows[row] = (struct grid_row){json_bytes(json_array_get(array, row)), claim->line};
    claim->rows = rows;
    return STATUS_OK;
}

static enum status read_value(const json_t *value, enum field field, const struct board *board,
                              struct arena *arena, struct claim *claim, struct fault *fault)
{
    static const char *const expected[] = {
        [TYPE_TEXT] = "a string",
        [TYPE_NUMBER] = "a whole number",
        [TYPE_GRID] = "an array of strings",
    };
    enum field_type type = field_forms[field].type;
    if (type == TYPE_TEXT && json_is_string(value)) {
        claim->text = json_bytes(value);
        return STATUS_OK;
    }
    if (type == TYPE_NUMBER && json_is_integer(value) && json_integer_value(value) >= 0) {
        claim->number = (uint64_t)json_integer_value(value);
        return STATUS_OK;
    }
    if (type == TYPE_GRID && is_array_of_strings(value))
        return read_grid(value, board, arena, claim);
    return fault_set(fault, STATUS_BAD_PROOF, claim->line, "\"%s\" must be %s",
                     field_forms[field].name, expected[type]);
}

/* Jansson allocates outside the arena, so it sees no more bytes than a proof for `board` can need.
 * It also counts them in 32 bits. */
static size_t longest_object(const struct board *board)
{
    uint64_t row = (uint64_t)board->columns * BYTES_OF_ESCAPE + BYTES_AROUND_ROW;
    uint64_t size = 2 * row * board->rows + BYTES_OF_FIELDS;
    return size < UINT32_MAX ? (size_t)size : UINT32_MAX;
}

static enum status load_object(struct verdict_cursor *cursor, const struct board *board,
                               struct claims *claims, struct fault *fault)
{
    size_t longest = longest_object(board);
    size_t size = cursor->rest.size < longest ? cursor->rest.size : longest;
    json_error_t error;
    claims->object = json_loadb((const char *)cursor->rest.data, size,
                                JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
    if (json_is_object(claims->object)) {
        cursor_advance(cursor, (uint32_t)error.position);
        return STATUS_OK;
    }
    if (claims->object)
        return fault_set(
            fault, STATUS_BAD_PROOF, cursor->line,
            "expected an object for each board, but found an array; jq '.[]' splits it");
    if (error.line < 1)
        return STATUS_NO_MEMORY; /* the one failure for which Jansson gives no place */
    if (size < cursor->rest.size && (uint32_t)error.position >= size)
        return fault_set(fault, STATUS_BAD_PROOF, cursor->line,
                         "the object is too long to be a verdict on this board");
    char shown[2 * JSON_ERROR_TEXT_LENGTH];
    return fault_set(fault, STATUS_BAD_PROOF, cursor->line + (uint64_t)error.line - 1,
                     "this is not valid JSON: %s", quote_string(shown, sizeof shown, error.text));
}

enum status claims_read_json(struct verdict_cursor *cursor, const struct board *board,
                             struct arena *arena, struct claims *claims, struct fault *fault)
{
    claims->line = cursor->line;
    enum status status = load_object(cursor, board, claims, fault);
    if (status != STATUS_OK)
        return status;

    for (void *member = json_object_iter(claims->object); member;
         member = json_object_iter_next(claims->object, member)) {
        const char *name = json_object_iter_key(member);
        enum field field;
        status = claims_add(claims, string_bytes(name), claims->line, &field, fault);
        if (status == STATUS_OK)
            status = read_value(json_object_iter_value(member), field, board, arena,
                                &claims->of[field], fault);
        if (status != STATUS_OK)
            return status;
    }
    claims->answer = answer_named(claims->of[FIELD_VERDICT].text);
    if (claims->answer == ANSWER_NONE)
        return fault_set(fault, STATUS_BAD_PROOF, claims->line,
                         "the object needs a \"verdict\" of YES or NO");
    return STATUS_OK;
}

void claims_release(struct claims *claims)
{
    json_decref(claims->object);
    claims->object = NULL;
}
