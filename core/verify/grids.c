#include "core/verify/grids.h"

#include <inttypes.h>

#include "core/base/chunk.h"
#include "core/base/quote.h"
#include "core/write/grid.h"

static enum status verify_grid_size(const struct trial *trial, enum field field)
{
    const struct claim *grid = &trial->claims->of[field];
    const struct board *board = trial->board;
    if (grid->number != board->rows)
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

/* The cells of a grid that show one of `symbols`. Inlined, so that those are constants. */
__attribute__((always_inline)) static inline enum status find_symbols(const struct trial *trial,
                                                                      enum field field,
                                                                      const char *symbols,
                                                                      const uint64_t **cells)
{
    const struct board *board = trial->board;
    uint64_t *words = arena_alloc(trial->arena, board->rows * board->stride, sizeof *words);
    if (!words)
        return STATUS_NO_MEMORY;
    *cells = words;
    for (size_t row = 0; row < board->rows; row++) {
        if (host_cancelled(trial->host))
            return STATUS_CANCELLED;
        const uint8_t *const start = trial->claims->of[field].rows[row].symbols.data;
        for (size_t column = 0; column < board->columns; column += CHUNK_SIZE) {
            const chunk bytes = chunk_load(start + column, start + board->columns);
            chunk_matches matches = {0};
            for (size_t index = 0; index < strlen(symbols); index++)
                matches |= bytes == (uint8_t)symbols[index];
            const uint64_t before = column % 64 > 0 ? words[column / 64] : 0;
            words[column / 64] = before | (uint64_t)chunk_bits(matches) << column % 64;
        }
        words += board->stride;
    }
    return STATUS_OK;
}

enum status grids_to_proof(const struct trial *trial, struct proof *proof)
{
    const struct claim *const of = trial->claims->of;
    enum status status = STATUS_OK;
    for (enum field field = FIELD_TILING; field <= FIELD_STRUCTURE && status == STATUS_OK; field++)
        if (of[field].line)
            status = verify_grid_size(trial, field);

    if (status == STATUS_OK && of[FIELD_TILING].line)
        status = find_symbols(trial, FIELD_TILING, ">", &proof->tiling.right);
    if (status == STATUS_OK && of[FIELD_TILING].line)
        status = find_symbols(trial, FIELD_TILING, "v", &proof->tiling.down);
    if (status == STATUS_OK && of[FIELD_OBSTACLE].line) {
        proof->obstacle.rows = trial->board->rows;
        status = find_symbols(trial, FIELD_OBSTACLE, "*", &proof->obstacle.cells);
    }
    if (status == STATUS_OK && of[FIELD_STRUCTURE].line)
        status = find_symbols(trial, FIELD_STRUCTURE, "><v^", &proof->structure.forced);
    if (status == STATUS_OK && of[FIELD_STRUCTURE].line)
        status = find_symbols(trial, FIELD_STRUCTURE, "*", &proof->structure.loose);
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

enum status grid_verify(const struct trial *trial, const struct proof *proof, enum field field)
{
    const struct grid grid = {field, trial->board, proof};
    enum status status = STATUS_OK;
    for (size_t row = 0; row < trial->board->rows && status == STATUS_OK; row++)
        status = host_cancelled(trial->host) ? STATUS_CANCELLED : verify_row(trial, &grid, row);
    return status;
}
