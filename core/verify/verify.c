/* A verdict is accepted in three steps. Its arrows, stars and count are taken as a proof, which
 * goes to the checker. Its grids must then be what that proof looks like on the board, which
 * settles every other symbol. Last, its numbers must be the checker's. */
#include "core/verify/verify.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/base/quote.h"
#include "core/verify/grids.h"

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

static enum status verify_wrap(const struct trial *trial)
{
    const struct claim *claim = &trial->claims->of[FIELD_WRAP];
    const char *const wrap = wrap_name(trial->board->wrap);
    if (!claim->line || is_word(claim->text, wrap))
        return STATUS_OK;
    char shown[32];
    return fault_set(trial->fault, STATUS_BAD_PROOF, claim->line,
                     "the verdict is for wrap = %s, but the board is read with wrap = %s",
                     quote(shown, sizeof shown, claim->text), wrap);
}

static enum status verify_regions(const struct trial *trial, const struct tally *tally)
{
    const struct region_claim *const claimed = trial->claims->of[FIELD_REGIONS].regions;
    const enum status status = verify_number(trial, FIELD_REGIONS, tally->region_count);
    for (size_t index = 0; status == STATUS_OK && claimed && index < tally->region_count; index++) {
        const struct region *const region = &tally->regions[index];
        if (!is_word(claimed[index].colour, colour_names[region->colour]))
            return fault_set(trial->fault, STATUS_BAD_PROOF, claimed[index].line,
                             "the colour of region %zu is %s in fact", index + 1,
                             colour_names[region->colour]);
        for (enum region_field field = 0; field < REGION_FIELDS; field++)
            if (claimed[index].numbers[field] != region_number(region, field))
                return fault_set(trial->fault, STATUS_BAD_PROOF, claimed[index].line,
                                 "\"%s\" of region %zu is %" PRIu64 " in fact",
                                 region_field_names[field], index + 1,
                                 region_number(region, field));
    }
    return status;
}

/* Holds one claimed field against the accepted proof. */
static enum status verify_field(const struct trial *trial, const struct solution *solution,
                                enum field field)
{
    const struct claim *claim = &trial->claims->of[field];
    const char *const name = field_forms[field].name;
    const struct field_value truth = field_of(solution, field);
    if (!truth.present && field_forms[field].type != TYPE_TEXT && field != FIELD_BOARD)
        return fault_set(trial->fault, STATUS_BAD_PROOF, claim->line,
                         "nothing in this verdict proves its \"%s\"", name);
    switch (field_forms[field].type) {
    case TYPE_TEXT:
        return field == FIELD_REASON ? reason_verify(claim, solution, trial->fault) : STATUS_OK;
    case TYPE_NUMBER:
        return truth.present ? verify_number(trial, field, truth.number) : STATUS_OK;
    case TYPE_REAL: /* rounding to 12 digits is off by at most 5e-12 of the number */
        return fabs(claim->real - solution->tally.log_tilings) <=
                       6e-12 * solution->tally.log_tilings
                   ? STATUS_OK
                   : fault_set(trial->fault, STATUS_BAD_PROOF, claim->line,
                               "\"%s\" is %.12g in fact", name, solution->tally.log_tilings);
    case TYPE_BOOLEAN:
        return claim->number == truth.number
                   ? STATUS_OK
                   : fault_set(trial->fault, STATUS_BAD_PROOF, claim->line,
                               "the tiling is %s%s in fact", truth.number ? "" : "not ", name);
    case TYPE_REGIONS:
        return verify_regions(trial, &solution->tally);
    default:
        return grid_verify(trial, &solution->proof, field);
    }
}

static enum status verify_claims(const struct trial *trial, uint64_t number, uint64_t seed)
{
    const struct claim *const of = trial->claims->of;
    const struct bytes tilings = of[FIELD_TILINGS].text;
    struct proof proof = {.tileable = trial->claims->answer == ANSWER_YES,
                          .count = {(const char *)tilings.data, tilings.size}};
    enum status status = verify_keys(trial);
    if (status == STATUS_OK)
        status = verify_number(trial, FIELD_BOARD, number);
    if (status == STATUS_OK) /* a wrong size explains more than the grids' faults would */
        status = verify_number(trial, FIELD_ROWS, trial->board->rows);
    if (status == STATUS_OK)
        status = verify_number(trial, FIELD_COLUMNS, trial->board->columns);
    if (status == STATUS_OK)
        status = verify_wrap(trial);
    if (status == STATUS_OK)
        status = grids_to_proof(trial, &proof);
    if (status != STATUS_OK)
        return status;

    const struct result *result;
    status =
        accept_proof(trial->board, &proof, seed, trial->host, trial->arena, &result, trial->fault);
    if (status == STATUS_BAD_PROOF)
        trial->fault->line = trial->claims->line;
    /* From the last, since a wrong symbol in a grid is the cause of wrong numbers. */
    for (enum field field = FIELD_COUNT; status == STATUS_OK && field-- > 0;)
        if (of[field].line)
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

void verify_begin(struct verifier *verifier, struct bytes verdicts, uint64_t seed)
{
    *verifier = (struct verifier){.cursor = {without_byte_order_mark(verdicts), 1}, .seed = seed};
    cursor_pass(&verifier->cursor, 0);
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
        status = verify_claims(&trial, verifier->boards + 1, verifier->seed);
        if (status == STATUS_BAD_PROOF)
            mention_reading(&trial);
    }
    if (status == STATUS_OK) {
        verifier->boards++;
        verifier->tileable += claims.answer == ANSWER_YES;
    }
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
