#include "tests/support/plain.h"

#include "tests/support/sketch.h"

static const uint32_t NO_CELL = UINT32_MAX;

static bool has(const struct board *board, const uint64_t *bitmap, uint32_t cell)
{
    return bitmap_get(bitmap, board->stride, cell / board->columns, cell % board->columns);
}

static void put(const struct board *board, uint64_t *bitmap, uint32_t cell)
{
    bitmap_set(bitmap, board->stride, cell / board->columns, cell % board->columns);
}

static enum colour colour_of(const struct board *board, uint32_t cell)
{
    return (cell / board->columns + cell % board->columns) % 2;
}

static uint64_t *empty_bitmap(const struct board *board, struct arena *arena)
{
    return must_alloc(arena, board->rows * board->stride, sizeof(uint64_t));
}

/* The cells to the right, below, to the left and above, or NO_CELL. */
static void look_around(const struct board *board, uint32_t cell, uint32_t around[4])
{
    const uint32_t width = board->columns;
    const uint32_t row = cell / width;
    const uint32_t column = cell % width;
    const uint32_t last_row = (board->rows - 1) * width;
    const bool across = board_joins_columns(board);
    const bool down = board_joins_rows(board);
    around[0] = column + 1 < width ? cell + 1 : across ? cell - column : NO_CELL;
    around[1] = row + 1 < board->rows ? cell + width : down ? column : NO_CELL;
    around[2] = column > 0 ? cell - 1 : across ? cell + width - 1 : NO_CELL;
    around[3] = row > 0 ? cell - width : down ? last_row + column : NO_CELL;
}

size_t plain_neighbours(const struct board *board, uint32_t cell, uint32_t neighbours[4])
{
    uint32_t around[4];
    look_around(board, cell, around);
    size_t count = 0;
    for (size_t way = 0; way < 4; way++)
        if (around[way] != NO_CELL && has(board, board->free, around[way]))
            neighbours[count++] = around[way];
    return count;
}

struct node {
    uint32_t neighbours[4];
    size_t degree;
    uint32_t mate;
    uint32_t parent; /* in the search that reached it last */
    uint32_t search;
};

struct matching {
    uint32_t cells;
    struct node *nodes;
    uint32_t *queue;
    uint32_t queued; /* by the last search: the cells that it could leave uncovered */
    uint32_t searches;
};

/* Covers the uncovered `start` along an augmenting path that does not begin with `banned`. */
static bool augment(struct matching *matching, uint32_t start, uint32_t banned)
{
    struct node *const nodes = matching->nodes;
    matching->searches++;
    matching->queue[0] = start;
    matching->queued = 1;
    for (uint32_t head = 0; head < matching->queued; head++) {
        const uint32_t from = matching->queue[head];
        for (size_t way = 0; way < nodes[from].degree; way++) {
            uint32_t to = nodes[from].neighbours[way];
            if (nodes[to].search == matching->searches || (from == start && to == banned))
                continue;
            nodes[to].search = matching->searches;
            nodes[to].parent = from;
            if (nodes[to].mate != NO_CELL) {
                matching->queue[matching->queued++] = nodes[to].mate;
                continue;
            }
            while (to != NO_CELL) {
                const uint32_t parent = nodes[to].parent;
                const uint32_t next = nodes[parent].mate;
                nodes[to].mate = parent;
                nodes[parent].mate = to;
                to = next;
            }
            return true;
        }
    }
    return false;
}

static struct matching match(const struct board *board, struct arena *arena)
{
    const uint32_t cells = (uint32_t)board_cells(board);
    struct matching matching = {.cells = cells,
                                .nodes = must_alloc(arena, cells, sizeof(struct node)),
                                .queue = must_alloc(arena, cells, sizeof(uint32_t))};
    for (uint32_t cell = 0; cell < cells; cell++) {
        struct node *const node = &matching.nodes[cell];
        node->mate = NO_CELL;
        if (has(board, board->free, cell))
            node->degree = plain_neighbours(board, cell, node->neighbours);
    }
    for (uint32_t cell = 0; cell < cells; cell++)
        if (matching.nodes[cell].mate == NO_CELL)
            augment(&matching, cell, NO_CELL);
    return matching;
}

/* Adds the loose cells of one colour to `loose`, and returns whether there are any. */
static bool add_loose(const struct board *board, struct matching *matching, enum colour colour,
                      uint64_t *loose)
{
    bool any = false;
    for (uint32_t cell = 0; cell < matching->cells; cell++) {
        if (colour_of(board, cell) != colour || !has(board, board->free, cell) ||
            matching->nodes[cell].mate != NO_CELL)
            continue;
        any = true;
        augment(matching, cell, NO_CELL);
        for (uint32_t index = 0; index < matching->queued; index++)
            put(board, loose, matching->queue[index]);
    }
    return any;
}

struct proof plain_proof(const struct board *board, struct arena *arena)
{
    struct matching matching = match(board, arena);
    uint64_t *const halves[2] = {empty_bitmap(board, arena), empty_bitmap(board, arena)};
    for (uint32_t cell = 0; cell < matching.cells; cell++) {
        uint32_t around[4];
        look_around(board, cell, around);
        for (size_t way = 0; way < 2; way++)
            if (around[way] != NO_CELL && around[way] == matching.nodes[cell].mate)
                put(board, halves[way], cell);
    }
    struct proof proof = {.tileable = true, .tiling = {halves[0], halves[1]}};
    uint64_t *const loose = empty_bitmap(board, arena);
    if (add_loose(board, &matching, BLACK, loose) || add_loose(board, &matching, WHITE, loose)) {
        proof.tileable = false;
        proof.obstacle = (struct obstacle){loose, 0, board->rows};
    }
    return proof;
}

struct structure plain_structure(const struct board *board, struct arena *arena)
{
    struct matching matching = match(board, arena);
    uint64_t *const loose = empty_bitmap(board, arena);
    add_loose(board, &matching, BLACK, loose);
    add_loose(board, &matching, WHITE, loose);

    /* If a domino is lifted and a path makes up for it, the tiling is another maximum one. A forced
     * domino is in that one too, so the loop meets it. */
    uint64_t *const forced = empty_bitmap(board, arena);
    for (uint32_t cell = 0; cell < matching.cells; cell++) {
        const uint32_t mate = matching.nodes[cell].mate;
        if (mate == NO_CELL || mate < cell)
            continue;
        matching.nodes[cell].mate = matching.nodes[mate].mate = NO_CELL;
        if (augment(&matching, cell, mate) || augment(&matching, mate, cell))
            continue;
        matching.nodes[cell].mate = mate;
        matching.nodes[mate].mate = cell;
        put(board, forced, cell);
        put(board, forced, mate);
    }
    return (struct structure){forced, loose};
}

/* All that hangs together with `first` by edges that have a loose end. It has no loose cell if
 * `first` is in no region. */
static struct region gather(const struct board *board, const uint64_t *loose, uint32_t first,
                            uint64_t *seen, uint32_t *queue)
{
    struct region region = {1, 0, first / board->columns, first % board->columns, BLACK};
    queue[0] = first;
    put(board, seen, first);
    for (size_t head = 0; head < region.cells; head++) {
        const uint32_t cell = queue[head];
        if (has(board, loose, cell)) {
            region.uncovered += 2;
            region.colour = colour_of(board, cell);
        }
        uint32_t neighbours[4];
        for (size_t way = plain_neighbours(board, cell, neighbours); way-- > 0;) {
            const uint32_t next = neighbours[way];
            if (!has(board, seen, next) && (has(board, loose, cell) || has(board, loose, next))) {
                put(board, seen, next);
                queue[region.cells++] = next;
            }
        }
    }
    region.uncovered -= region.uncovered ? region.cells : 0;
    return region;
}

struct tally plain_tally(const struct board *board, const struct structure *structure,
                         struct arena *arena)
{
    const uint32_t cells = (uint32_t)board_cells(board);
    struct region *const regions = must_alloc(arena, cells, sizeof *regions);
    uint32_t *const queue = must_alloc(arena, cells, sizeof *queue);
    uint64_t *const seen = empty_bitmap(board, arena);
    struct tally tally = {.regions = regions};
    for (uint32_t cell = 0; cell < cells; cell++) {
        tally.forced += has(board, structure->forced, cell) && colour_of(board, cell) == BLACK;
        tally.loose += has(board, structure->loose, cell);
        if (!has(board, board->free, cell) || has(board, seen, cell))
            continue;
        regions[tally.region_count] = gather(board, structure->loose, cell, seen, queue);
        tally.region_count += regions[tally.region_count].uncovered > 0;
    }
    return tally;
}
