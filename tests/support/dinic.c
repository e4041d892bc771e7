#include "tests/support/dinic.h"

#include "tests/support/sketch.h"

#include <string.h>

/* Arcs come in pairs, so that arc ^ 1 is the reverse. Arc 0 ends a list. */
struct arc {
    uint32_t head;
    uint32_t next;
    bool open;
};

struct network {
    uint32_t nodes;
    uint32_t source;
    uint32_t sink;
    uint32_t arc_count;
    struct arc *arcs;
    uint32_t *first;
    uint32_t *current;
    uint32_t *level; /* 0 for a node that is not reached */
    uint32_t *list;  /* the queue of the search by levels, then the arcs of a path */
};

static void add_arc(struct network *network, uint32_t from, uint32_t to)
{
    network->arcs[network->arc_count] = (struct arc){to, network->first[from], true};
    network->first[from] = network->arc_count++;
    network->arcs[network->arc_count] = (struct arc){from, network->first[to], false};
    network->first[to] = network->arc_count++;
}

/* Past an edge that is not joined, the result is `length` or more. */
static uint32_t next_to(uint32_t place, int step, uint32_t length, bool joined)
{
    const uint32_t next = place + (uint32_t)step;
    return joined ? (next + length) % length : next;
}

static void add_cell(struct network *network, const struct board *board, uint32_t row,
                     uint32_t column)
{
    const uint32_t node = row * board->columns + column;
    if ((row + column) % 2 == WHITE) {
        add_arc(network, node, network->sink);
        return;
    }
    add_arc(network, network->source, node);
    const uint32_t around[4][2] = {
        {next_to(row, -1, board->rows, board_joins_rows(board)), column},
        {next_to(row, 1, board->rows, board_joins_rows(board)), column},
        {row, next_to(column, -1, board->columns, board_joins_columns(board))},
        {row, next_to(column, 1, board->columns, board_joins_columns(board))},
    };
    for (size_t way = 0; way < 4; way++) {
        const uint32_t y = around[way][0];
        const uint32_t x = around[way][1];
        if (y < board->rows && x < board->columns && bitmap_get(board->free, board->stride, y, x))
            add_arc(network, node, y * board->columns + x);
    }
}

static bool find_levels(struct network *network)
{
    memset(network->level, 0, network->nodes * sizeof *network->level);
    network->level[network->source] = 1;
    network->list[0] = network->source;
    for (size_t taken = 0, added = 1; taken < added; taken++) {
        const uint32_t node = network->list[taken];
        for (uint32_t arc = network->first[node]; arc; arc = network->arcs[arc].next) {
            const uint32_t head = network->arcs[arc].head;
            if (network->arcs[arc].open && !network->level[head]) {
                network->level[head] = network->level[node] + 1;
                network->list[added++] = head;
            }
        }
    }
    return network->level[network->sink];
}

static bool send_one(struct network *network)
{
    size_t length = 0;
    for (uint32_t node = network->source; node != network->sink;) {
        const uint32_t arc = network->current[node];
        if (!arc) {
            if (length == 0)
                return false;
            network->level[node] = 0;
            node = network->arcs[network->list[--length] ^ 1].head;
        } else if (network->arcs[arc].open &&
                   network->level[network->arcs[arc].head] == network->level[node] + 1) {
            network->list[length++] = arc;
            node = network->arcs[arc].head;
        } else {
            network->current[node] = network->arcs[arc].next;
        }
    }
    for (size_t step = 0; step < length; step++) {
        network->arcs[network->list[step]].open = false;
        network->arcs[network->list[step] ^ 1].open = true;
    }
    return true;
}

uint64_t dinic_dominoes(const struct board *board, struct arena *arena)
{
    const size_t mark = arena_mark(arena);
    const uint32_t cells = board->rows * board->columns;
    const uint32_t nodes = cells + 2;
    struct network network = {
        .nodes = nodes,
        .source = cells,
        .sink = cells + 1,
        .arc_count = 2,
        .arcs = must_alloc(arena, 6 * (size_t)nodes, sizeof(struct arc)),
        .first = must_alloc(arena, nodes, sizeof(uint32_t)),
        .current = must_alloc(arena, nodes, sizeof(uint32_t)),
        .level = must_alloc(arena, nodes, sizeof(uint32_t)),
        .list = must_alloc(arena, nodes, sizeof(uint32_t)),
    };
    for (uint32_t row = 0; row < board->rows; row++)
        for (uint32_t column = 0; column < board->columns; column++)
            if (bitmap_get(board->free, board->stride, row, column))
                add_cell(&network, board, row, column);

    uint64_t flow = 0;
    while (find_levels(&network)) {
        memcpy(network.current, network.first, nodes * sizeof *network.current);
        while (send_one(&network))
            flow++;
    }
    arena_rewind(arena, mark);
    return flow;
}
