/* A verdict is accepted in three steps. Its ">", "v" and "*" are taken as a proof, which goes to
 * the checker. Its grids must then be what that proof looks like on the board, which settles every
 * other symbol. Last, its numbers must be the checker's. */
#include "core/verify/verify.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>

#include "core/base/quote.h"
#include "core/verify/claims.h"
#include "core/write/grid.h"

/* One verdict under examination. */
struct trial {
    const struct claims *claims;
    const struct board *board;
    const struct host *host;
    struct arena *arena;
    struct fault *fault;
};

static enum status verify_number(const struct trial *trial, enum field field, uint64_t truth)
{
    const struct claim *claim = &trial->claims->of[field];
    if (claim->line == 0 || claim->number == truth)
        return STATUS_OK;
    return fault_set(trial->fault, STATUS_BAD_PROOF, claim->line,
                     "\"%s\" is %" PRIu64 " in the verdict, but %" PRIu64 " in fact",
                     field_forms[field].name, claim->number, truth);
}

/* Whether the block has the keys that its answer calls for, and no others. */
static enum status verify_keys(const struct trial *trial)
{
    const struct claims *claims = trial->claims;
    const struct claim *of = claims->of;
    char shown[FAULT_REASON_SIZE / 2];
    if (claims->answer == ANSWER_ERROR)
        return fault_set(trial->fault, STATUS_BAD_PROOF, claims->line,
                         "the verdict is an ERROR, not an answer: %s",
                         quote(shown, sizeof shown, of[FIELD_REASON].text));
    if (!of[FIELD_TILING].line && !of[FIELD_OBSTACLE].line)
        return fault_set(trial->fault, STATUS_BAD_PROOF, claims->line,
                         "the verdict has no proof; solve with %s",
                         of[FIELD_PROOF].line ? "proof_cells = all" : "output = text or json");
    if (of[FIELD_DOMINOES].line && !of[FIELD_TILING].line)
        return fault_set(trial->fault, STATUS_BAD_PROOF, of[FIELD_DOMINOES].line,
                         "a count of dominoes needs a tiling");
    if (of[FIELD_REASON].line && claims->answer == ANSWER_YES)
        return fault_set(trial->fault, STATUS_BAD_PROOF, of[FIELD_REASON].line,
                         "a YES cannot have a reason");
    if (of[FIELD_LINE].line)
        return fault_set(trial->fault, STATUS_BAD_PROOF, of[FIELD_LINE].line,
                         "only an ERROR has a \"line\"");
    return STATUS_OK;
}

static enum status verify_grid_size(const struct trial *trial, enum field field)
{
    const struct claim *grid = &trial->claims->of[field];
    const struct board *board = trial->board;
    if (!grid->rows)
        return fault_set(trial->fault, STATUS_BAD_PROOF, grid->line,
                         "the count of rows is %" PRIu64 " in the %s, but %" PRIu32 " on the board",
                         grid->number, field_forms[field].name, board->rows);
    for (size_t row = 0; row < board->rows; row++) {
        if (grid->rows[row].symbols.size != board->columns)
            return fault_set(trial->fault, STATUS_BAD_PROOF, grid->rows[row].line,
                             "row %zu of the %s has a width of %zu, but the board has %" PRIu32,
                             row + 1, field_forms[field].name, grid->rows[row].symbols.size,
                             board->columns);
    }
    return STATUS_OK;
}

/* A bit for each of eight bytes that is `symbol`. */
static uint64_t matches_in_eight(const uint8_t *bytes, enum symbol symbol)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    word = le64toh(word) ^ ones * symbol;
    uint64_t zero_bytes = ~(((word & ones * 0x7f) + ones * 0x7f) | word) >> 7 & ones;
    return zero_bytes * UINT64_C(0x0102040810204080) >> 56;
}

/* The cells of a grid, which has the board's size, that show `symbol`. */
static enum status find_symbol(const struct trial *trial, const struct claim *grid,
                               enum symbol symbol, const uint64_t **cells)
{
    const struct board *board = trial->board;
    uint64_t *bitmap =
        arena_alloc_zeroed(trial->arena, board->rows * board->stride, sizeof *bitmap);
    if (!bitmap)
        return STATUS_NO_MEMORY;
    for (size_t row = 0; row < board->rows; row++) {
        if (host_cancelled(trial->host))
            return STATUS_CANCELLED;
        const uint8_t *symbols = grid->rows[row].symbols.data;
        uint64_t *words = bitmap + row * board->stride;
        size_t column = 0;
        for (; column + 8 <= board->columns; column += 8)
            words[column / 64] |= matches_in_eight(symbols + column, symbol) << column % 64;
        for (; column < board->columns; column++)
            words[column / 64] |= (uint64_t)(symbols[column] == symbol) << column % 64;
    }
    *cells = bitmap;
    return STATUS_OK;
}

static enum status take_proof(const struct trial *trial, struct proof *proof)
{
    const struct claim *tiling = &trial->claims->of[FIELD_TILING];
    const struct claim *obstacle = &trial->claims->of[FIELD_OBSTACLE];
    *proof = (struct proof){.tileable = trial->claims->answer == ANSWER_YES};
    enum status status = STATUS_OK;
    if (tiling->line) {
        status = verify_grid_size(trial, FIELD_TILING);
        if (status == STATUS_OK)
            status = find_symbol(trial, tiling, SYMBOL_RIGHT, &proof->tiling.right);
        if (status == STATUS_OK)
            status = find_symbol(trial, tiling, SYMBOL_DOWN, &proof->tiling.down);
    }
    if (status == STATUS_OK && obstacle->line) {
        proof->obstacle.rows = trial->board->rows;
        status = verify_grid_size(trial, FIELD_OBSTACLE);
        if (status == STATUS_OK)
            status = find_symbol(trial, obstacle, SYMBOL_OBSTACLE, &proof->obstacle.cells);
    }
    return status;
}

static enum status verify_row(const struct trial *trial, const struct grid *grid, size_t row)
{
    enum field field = grid->field;
    const struct grid_row *claimed = &trial->claims->of[field].rows[row];
    for (size_t word = 0; word < trial->board->stride; word++) {
        const uint8_t *symbols = claimed->symbols.data + word * 64;
        char truth[64];
        if (memcmp(symbols, truth, grid_spell(grid, row, word, truth)) == 0)
            continue;
        size_t at = 0;
        while (symbols[at] == (uint8_t)truth[at])
            at++;
        char shown[8];
        return fault_set(trial->fault, STATUS_BAD_PROOF, claimed->line,
                         "the %s has \"%s\" at row %zu, column %zu, where \"%c\" belongs",
                         field_forms[field].name,
                         quote(shown, sizeof shown, (struct bytes){symbols + at, 1}), row + 1,
                         word * 64 + at + 1, truth[at]);
    }
    return STATUS_OK;
}

/* Holds one field, if the block has it, against the accepted proof. */
static enum status verify_field(const struct trial *trial, const struct solution *solution,
                                enum field field)
{
    const struct claim *claim = &trial->claims->of[field];
    const struct field_value truth = field_of(solution, field);
    if (!claim->line || !truth.present)
        return STATUS_OK;
    if (field == FIELD_REASON)
        return reason_verify(claim, &solution->tally, trial->fault);
    if (field_forms[field].type == TYPE_NUMBER)
        return verify_number(trial, field, truth.number);
    const struct grid grid = {field, trial->board, &solution->proof};
    const size_t rows = field_forms[field].type == TYPE_GRID ? trial->board->rows : 0;
    enum status status = STATUS_OK;
    for (size_t row = 0; row < rows && status == STATUS_OK; row++)
        status = host_cancelled(trial->host) ? STATUS_CANCELLED : verify_row(trial, &grid, row);
    return status;
}

static enum status verify_claims(const struct trial *trial, uint64_t number)
{
    struct proof proof;
    enum status status = verify_keys(trial);
    if (status == STATUS_OK)
        status = verify_number(trial, FIELD_BOARD, number);
    if (status == STATUS_OK) /* a wrong size explains more than the grids' faults would */
        status = verify_number(trial, FIELD_ROWS, trial->board->rows);
    if (status == STATUS_OK)
        status = verify_number(trial, FIELD_COLUMNS, trial->board->columns);
    if (status == STATUS_OK)
        status = take_proof(trial, &proof);
    if (status != STATUS_OK)
        return status;

    const struct result *result;
    status = accept_proof(trial->board, &proof, trial->host, trial->arena, &result, trial->fault);
    if (status == STATUS_BAD_PROOF)
        trial->fault->line = trial->claims->line;
    /* From the last, since a wrong symbol in a grid is the cause of wrong numbers. */
    for (enum field field = FIELD_COUNT; status == STATUS_OK && field-- > 0;)
        status = verify_field(trial, result_solution(result), field);
    return status;
}

/* A good proof fails on a board that is read with other settings, so a refusal points that out. */
static void mention_reading(const struct trial *trial)
{
    struct bytes then = trial->claims->of[FIELD_READ].text;
    const char *now = trial->board->read_as;
    if (then.size == 0 || (then.size == strlen(now) && memcmp(then.data, now, then.size) == 0))
        return;
    char *reason = trial->fault->reason;
    size_t used = strlen(reason);
    (void)snprintf(reason + used, FAULT_REASON_SIZE - used,
                   "; the board is now read as (%s), unlike the verdict's \"read\": use the "
                   "settings that it was solved with",
                   now);
}

void verify_begin(struct verifier *verifier, struct bytes verdicts)
{
    *verifier = (struct verifier){.cursor = {without_byte_order_mark(verdicts), 1}};
    cursor_skip_spaces(&verifier->cursor);
    verifier->json =
        starts_with(verifier->cursor.rest, "{") || starts_with(verifier->cursor.rest, "[");
}

enum status verify_board(struct verifier *verifier, const struct board *board,
                         const struct host *host, struct arena *arena, struct fault *fault)
{
    struct verdict_cursor *cursor = &verifier->cursor;
    if (cursor->rest.size == 0)
        return fault_set(fault, STATUS_BAD_PROOF, 0, "there is no verdict for board %" PRIu64,
                         verifier->boards + 1);
    if (starts_with(cursor->rest, "\xff\xfe") || starts_with(cursor->rest, "\xfe\xff"))
        return fault_set(fault, STATUS_BAD_PROOF, cursor->line,
                         "the verdict is in UTF-16; save it as UTF-8");

    size_t mark = arena_mark(arena);
    struct claims claims = {0};
    enum status status = verifier->json ? claims_read_json(cursor, board, arena, &claims, fault)
                                        : claims_read_text(cursor, board, arena, &claims, fault);
    if (status == STATUS_OK) {
        const struct trial trial = {&claims, board, host, arena, fault};
        status = verify_claims(&trial, verifier->boards + 1);
        if (status == STATUS_BAD_PROOF)
            mention_reading(&trial);
    }
    if (status == STATUS_OK) {
        verifier->boards++;
        verifier->tileable += claims.answer == ANSWER_YES;
        cursor_skip_spaces(cursor);
    }
    claims_release(&claims);
    arena_rewind(arena, mark);
    return status;
}

enum status verify_end(struct verifier *verifier, struct fault *fault)
{
    if (verifier->cursor.rest.size == 0)
        return STATUS_OK;
    return fault_set(fault, STATUS_BAD_PROOF, verifier->cursor.line,
                     "the verdicts go on after board %" PRIu64 ", which is the last",
                     verifier->boards);
}
