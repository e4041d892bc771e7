#include "core/write/picture/cells.h"

#include "core/model/marks.h"
#include "core/write/picture/palette.h"

enum {
    SMALLEST_DETAILED_CELL = 14 * PIXEL /* in a smaller one, fine lines are mere noise */
};

struct view {
    struct canvas *canvas;
    const struct board *board;
    const struct proof *proof;
    struct cell_range range;
    struct box box;
    int32_t cell; /* its side */
};

typedef void cell_painter(const struct view *view, uint32_t row, uint32_t column);

static bool has(uint64_t cells, uint32_t column)
{
    return cells >> column % 64 & 1;
}

static bool is_free(const struct view *view, uint32_t row, uint32_t column)
{
    return has(marks_free(view->board, row, column / 64), column);
}

static struct box cell_box(const struct view *view, uint32_t row, uint32_t column)
{
    return (struct box){view->box.x + (int32_t)(column - view->range.left) * view->cell,
                        view->box.y + (int32_t)(row - view->range.top) * view->cell, view->cell,
                        view->cell};
}

/* A run of holes is one shape, drawn from its first cell. */
static void draw_holes(const struct view *view, uint32_t row, uint32_t column)
{
    if (is_free(view, row, column) ||
        (column > view->range.left && !is_free(view, row, column - 1)))
        return;
    struct box run = cell_box(view, row, column);
    while (++column < view->range.left + view->range.columns && !is_free(view, row, column))
        run.width += view->cell;
    view->canvas->box(view->canvas, run, 0, 0, HOLE_COLOUR);
}

static void draw_black_floor(const struct view *view, uint32_t row, uint32_t column)
{
    if (has(marks_colour(BLACK, row), column) && is_free(view, row, column))
        view->canvas->box(view->canvas, cell_box(view, row, column), 0, 0, FLOOR_COLOURS[BLACK]);
}

static void draw_tile(const struct view *view, struct box cells, enum orientation orientation)
{
    struct canvas *canvas = view->canvas;
    struct rgb colour = domino_colour(view->proof, orientation);
    struct box tile = box_inset(cells, MAX(view->cell / 24, PIXEL / 2));
    int32_t radius = view->cell / 6;
    canvas->box(canvas, tile, radius, 0, colour);
    if (view->cell < SMALLEST_DETAILED_CELL)
        return;

    struct rgb shade = rgb_mix(colour, INK, 1, 5);
    int32_t stroke = MAX(view->cell / 40, PIXEL);
    canvas->box(canvas, tile, radius, stroke, shade);
    if (cells.width == cells.height)
        return;
    struct point middle = box_centre(tile);
    struct point reach = {cells.width < cells.height ? view->cell / 4 : 0,
                          cells.width > cells.height ? view->cell / 4 : 0};
    canvas->line(canvas, (struct point){middle.x - reach.x, middle.y - reach.y},
                 (struct point){middle.x + reach.x, middle.y + reach.y}, stroke, shade);
}

/* A domino is drawn from its first cell in the range, and cut where it leaves the range. */
static void draw_domino(const struct view *view, uint32_t row, uint32_t column)
{
    const struct cell_range *range = &view->range;
    struct halves half = marks_halves(view->board, &view->proof->tiling, row, column / 64);
    bool black = has(marks_colour(BLACK, row), column);
    struct box cells = cell_box(view, row, column);
    if (has(half.right, column)) {
        cells.width *= column + 1 < range->left + range->columns ? 2 : 1;
        draw_tile(view, cells, black ? FACING_RIGHT : FACING_LEFT);
    } else if (has(half.down, column)) {
        cells.height *= row + 1 < range->top + range->rows ? 2 : 1;
        draw_tile(view, cells, black ? FACING_DOWN : FACING_UP);
    } else if (has(half.left, column) && column == range->left) {
        draw_tile(view, cells, black ? FACING_LEFT : FACING_RIGHT);
    } else if (has(half.up, column) && row == range->top) {
        draw_tile(view, cells, black ? FACING_UP : FACING_DOWN);
    }
}

static void draw_badges(const struct view *view, uint32_t row, uint32_t column)
{
    const struct board *board = view->board;
    const struct proof *proof = view->proof;
    struct box cell = cell_box(view, row, column);
    size_t word = column / 64;
    if (proof->tiling.right && has(marks_uncovered(board, &proof->tiling, row, word), column))
        cells_draw_badge(view->canvas, BADGE_UNCOVERED, cell);

    /* Over a tiling, badges are smaller, so that the dominoes still show. */
    struct box badge = box_inset(cell, proof->tiling.right ? view->cell / 7 : 0);
    if (has(marks_obstacle(board, &proof->obstacle, row, word), column))
        cells_draw_badge(view->canvas, BADGE_OBSTACLE, badge);
    if (has(marks_neighbours(board, &proof->obstacle, row, word), column))
        cells_draw_badge(view->canvas, BADGE_NEIGHBOUR, badge);
}

static void draw_star(struct canvas *canvas, struct box cell)
{
    /* Three strokes, 60 degrees apart, in 64ths of the cell. */
    static const struct point arms[] = {{0, 16}, {14, 8}, {14, -8}};
    struct point middle = box_centre(cell);
    for (size_t arm = 0; arm < sizeof arms / sizeof *arms; arm++) {
        int32_t dx = arms[arm].x * cell.width / 64;
        int32_t dy = arms[arm].y * cell.width / 64;
        canvas->line(canvas, (struct point){middle.x - dx, middle.y - dy},
                     (struct point){middle.x + dx, middle.y + dy}, cell.width / 10, PAPER);
    }
}

void cells_draw_badge(struct canvas *canvas, enum badge badge, struct box cell)
{
    struct box face = box_inset(cell, cell.width / 24);
    int32_t radius = cell.width / 6;
    if (badge == BADGE_UNCOVERED) {
        canvas->box(canvas, face, radius, 0, PAPER);
        canvas->box(canvas, face, radius, MAX(cell.width / 14, PIXEL), INK);
        return;
    }
    canvas->box(canvas, face, radius, 0,
                badge == BADGE_OBSTACLE ? OBSTACLE_COLOUR : NEIGHBOUR_COLOUR);
    if (cell.width < SMALLEST_DETAILED_CELL)
        return;
    struct box ring = box_inset(cell, cell.width / 4);
    if (badge == BADGE_OBSTACLE)
        draw_star(canvas, cell);
    else
        canvas->box(canvas, ring, ring.width / 2, cell.width / 10, PAPER);
}

static void for_each_cell(const struct view *view, cell_painter *paint)
{
    const struct cell_range *range = &view->range;
    for (uint32_t row = range->top; row < range->top + range->rows; row++) {
        for (uint32_t column = range->left; column < range->left + range->columns; column++)
            paint(view, row, column);
    }
}

void cells_draw(struct canvas *canvas, const struct board *board, const struct proof *proof,
                struct cell_range range, struct box box)
{
    const struct view view = {canvas, board, proof, range, box, box.width / (int32_t)range.columns};
    canvas->box(canvas, box, 0, 0, FLOOR_COLOURS[WHITE]);
    for_each_cell(&view, draw_holes);
    for_each_cell(&view, proof->tiling.right ? draw_domino : draw_black_floor);
    if (proof->obstacle.cells)
        for_each_cell(&view, draw_badges);
}
