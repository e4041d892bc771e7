#include "core/write/picture/caption.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/write/picture/font.h"
#include "core/write/picture/palette.h"

enum {
    BADGE_SIDE = 32 * PIXEL,
    HEADLINE_HEIGHT = 26 * PIXEL,
    LEGEND_HEIGHT = 52 * PIXEL,
    FOOTNOTE_HEIGHT = 34 * PIXEL,
    WORD_GAP = 12 * PIXEL,
    ENTRY_GAP = 22 * PIXEL,
};

struct style {
    int32_t size;
    int32_t weight;
    const struct rgb *colour;
};

static const struct style answer_style = {24 * PIXEL, 9 * PIXEL / 2, &INK};
static const struct style headline_style = {20 * PIXEL, 5 * PIXEL / 2, &INK};
static const struct style legend_style = {16 * PIXEL, 2 * PIXEL, &INK};
static const struct style footnote_style = {14 * PIXEL, 3 * PIXEL / 2, &FAINT_INK};

/* A count with its noun, such as "1 cell" or "5 dominoes". */
struct amount {
    char text[32];
};

static struct amount amount(uint64_t count, const char *noun, const char *plural_ending)
{
    struct amount amount;
    (void)snprintf(amount.text, sizeof amount.text, "%" PRIu64 " %s%s", count, noun,
                   count == 1 ? "" : plural_ending);
    return amount;
}

#define COMPOSE(text, ...) ((void)snprintf(text, sizeof(text), __VA_ARGS__))

static void compose_legend(struct caption *caption, const struct tally *tally, bool has_tiling)
{
    COMPOSE(caption->legend[BADGE_OBSTACLE], "%s", amount(tally->obstacle_cells, "cell", "s").text);
    COMPOSE(caption->legend[BADGE_NEIGHBOUR], "%s%s", tally->obstacle_neighbours ? "only " : "",
            amount(tally->obstacle_neighbours, "neighbour", "s").text);
    COMPOSE(caption->legend[BADGE_UNCOVERED], "%" PRIu64 " uncovered",
            tally_cells(tally) - 2 * tally->dominoes);
    caption->legend_entries = has_tiling ? 3 : 2;
}

void caption_compose(struct caption *caption, const struct solution *solution, bool stretched)
{
    const struct tally *tally = &solution->tally;
    struct amount dominoes = amount(tally->dominoes, "domino", "es");
    bool has_tiling = solution->proof.tiling.right;
    *caption = (struct caption){.answer = solution->proof.tileable ? "YES" : "NO"};
    if (solution->proof.tileable)
        COMPOSE(caption->headline, "tiled by %s", dominoes.text);
    else if (has_tiling)
        COMPOSE(caption->headline, "room for at most %s", dominoes.text);
    else if (tally->cells[BLACK] != tally->cells[WHITE])
        COMPOSE(caption->headline, "%" PRIu64 " black but %s", tally->cells[BLACK],
                amount(tally->cells[WHITE], "white cell", "s").text);
    else
        COMPOSE(caption->headline, "cannot be tiled");
    if (!solution->proof.tileable)
        compose_legend(caption, tally, has_tiling);
    COMPOSE(caption->footnote, "%s, %s%s", amount(solution->board.rows, "row", "s").text,
            amount(solution->board.columns, "column", "s").text, stretched ? ", not to scale" : "");
}

/* Returns the x at which the text ends. */
static int32_t put_text(struct canvas *canvas, const char *text, struct point at,
                        const struct style *style)
{
    if (canvas)
        canvas->label(canvas,
                      &(struct label){text, at, style->size, style->weight, *style->colour});
    return at.x + font_width(text, style->size);
}

static int32_t put_legend(struct canvas *canvas, const struct caption *caption, struct point corner)
{
    int32_t x = corner.x;
    for (enum badge badge = 0; badge < caption->legend_entries; badge++) {
        if (canvas)
            cells_draw_badge(canvas, badge, (struct box){x, corner.y, BADGE_SIDE, BADGE_SIDE});
        struct point at = {x + BADGE_SIDE + WORD_GAP,
                           corner.y + (BADGE_SIDE + legend_style.size) / 2};
        x = put_text(canvas, caption->legend[badge], at, &legend_style) + ENTRY_GAP;
    }
    return x - ENTRY_GAP;
}

struct point caption_draw(struct canvas *canvas, const struct caption *caption, struct point corner)
{
    struct point at = {corner.x, corner.y + HEADLINE_HEIGHT};
    at.x = put_text(canvas, caption->answer, at, &answer_style) + ENTRY_GAP;
    int32_t right = put_text(canvas, caption->headline, at, &headline_style);
    if (caption->legend_entries > 0) {
        at.y += LEGEND_HEIGHT;
        const int32_t end =
            put_legend(canvas, caption, (struct point){corner.x, at.y - BADGE_SIDE});
        right = MAX(right, end);
    }
    at = (struct point){corner.x, at.y + FOOTNOTE_HEIGHT};
    const int32_t end = put_text(canvas, caption->footnote, at, &footnote_style);
    return (struct point){MAX(right, end), at.y};
}

struct point caption_draw_range(struct canvas *canvas, struct cell_range range, struct point corner)
{
    char text[CAPTION_TEXT_SIZE];
    COMPOSE(text, "rows %" PRIu32 " to %" PRIu32 ", columns %" PRIu32 " to %" PRIu32, range.top + 1,
            range.top + range.rows, range.left + 1, range.left + range.columns);
    struct point at = {corner.x, corner.y + FOOTNOTE_HEIGHT};
    return (struct point){put_text(canvas, text, at, &footnote_style), at.y};
}
