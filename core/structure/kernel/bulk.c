/* The steps that sort many dominoes at a time, in the order in which they are taken. */
#include <stdatomic.h>
#include <string.h>

#include "core/base/pace.h"
#include "core/structure/kernel/fold.h"
#include "core/structure/kernel/settle.h"

enum {
    BLOCKS_PER_TASK = 4096,
    MIN_WORDS_TO_SHARE = 1 << 14, /* a smaller board is done before a worker wakes */
    SHARE_THAT_PAYS = 64,         /* a component pays if it has 1 in so many of the board's cells */
    MAX_MISSES = 4,               /* components that do not pay */
};

struct bulk {
    struct sorting *sorting;
    struct sheet sheet;
    const struct host *helpers; /* NULL for a small board */
    struct patch *unsorted;     /* at first, all free cells */
    struct patch *forced;       /* those too, until they are known not to be */
    struct patch *paired; /* the left or upper cells of dominoes with a parallel one beside them */
    struct patch *reached[2]; /* by paths that end on this colour */
    struct agenda agendas[2];

    uint64_t (*step)(struct bulk *bulk, uint32_t index);
    atomic_uint_least64_t sum;
    atomic_bool has_doubts;
};

static void take_steps(void *argument, size_t task)
{
    struct bulk *const bulk = argument;
    if (host_cancelled(bulk->sheet.host))
        return;
    const size_t end = MIN((task + 1) * BLOCKS_PER_TASK, bulk->sheet.count);
    uint64_t sum = 0;
    for (size_t index = task * BLOCKS_PER_TASK; index < end; index++)
        sum += bulk->step(bulk, (uint32_t)index);
    if (sum > 0)
        bulk->sum += sum;
}

/* Returns the sum of what `step` returns. After a cancellation, no step is taken. */
static uint64_t for_each_block(struct bulk *bulk, uint64_t (*step)(struct bulk *, uint32_t))
{
    bulk->step = step;
    atomic_store_explicit(&bulk->sum, 0, memory_order_relaxed);
    host_parallel_for(bulk->helpers, (bulk->sheet.count + BLOCKS_PER_TASK - 1) / BLOCKS_PER_TASK,
                      take_steps, bulk);
    return bulk->sum;
}

static uint64_t lanes_count(lanes cells)
{
    uint64_t count = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        count += (uint64_t)__builtin_popcountll(cells[lane]);
    return count;
}

static inline __attribute__((always_inline)) struct sides
sides_of(const struct bulk *bulk, uint32_t index, enum colour colour, const struct patch *set)
{
    return sides_joined(sides_within(colour, set[index].of[!colour]),
                        sides_beyond(&bulk->sheet.blocks[index], colour, set));
}

/* The tiling passes through `reached`, where the blocks around can see it. */
static uint64_t load_cells(struct bulk *bulk, uint32_t index)
{
    const struct sorting *const sorting = bulk->sorting;
    const struct extent extent = extent_of(sorting->board, index);
    place_block(&bulk->sheet, sorting->board, index);
    bulk->unsorted[index] = fold(sorting->board->free, extent);
    bulk->reached[0][index] = fold(sorting->tiling->right, extent);
    bulk->reached[1][index] = fold(sorting->tiling->down, extent);
    return 0;
}

static uint64_t find_mates(struct bulk *bulk, uint32_t index)
{
    const struct patch *const right = bulk->reached[0];
    const struct patch *const down = bulk->reached[1];
    for (enum colour colour = BLACK; colour <= WHITE; colour++) {
        const uint64_t upper = upper_row(colour);
        const lanes free = bulk->unsorted[index].of[colour];
        const struct sides flat = sides_of(bulk, index, colour, right);
        const struct sides upright = sides_of(bulk, index, colour, down);
        const lanes goes_down = down[index].of[colour];
        bulk->sheet.blocks[index].mates[colour] = (struct sides){
            .left = flat.left & free,
            .right = right[index].of[colour],
            .inner = (goes_down & upper) | (upright.inner & ~upper),
            .outer = (goes_down & ~upper) | (upright.outer & upper & free),
        };
        bulk->paired[index].of[colour] = (right[index].of[colour] & (flat.inner | flat.outer)) |
                                         (goes_down & (upright.left | upright.right));
    }
    return 0;
}

static uint64_t start_at_uncovered(struct bulk *bulk, uint32_t index)
{
    bool any = false;
    for (enum colour colour = BLACK; colour <= WHITE; colour++) {
        const lanes uncovered = bulk->unsorted[index].of[colour] &
                                ~on_any_side(bulk->sheet.blocks[index].mates[colour]);
        bulk->reached[colour][index].of[colour] = uncovered;
        bulk->reached[colour][index].of[!colour] = (lanes){0};
        any |= lanes_any(uncovered);
    }
    return any;
}

static void list_every_block(struct bulk *bulk, struct agenda *agenda)
{
    for (uint32_t index = 0; index < bulk->sheet.count; index++)
        agenda->ring[index] = index;
    memset(agenda->listed, true, bulk->sheet.count);
    agenda->head = 0;
    agenda->tail = bulk->sheet.count;
}

static void follow_colour(void *argument, size_t colour)
{
    struct bulk *const bulk = argument;
    follow_paths(&bulk->sheet, &bulk->agendas[colour], (enum colour)colour, bulk->unsorted,
                 bulk->reached[colour]);
}

static uint64_t drop_regions(struct bulk *bulk, uint32_t index)
{
    struct patch *const black = &bulk->reached[BLACK][index];
    struct patch *const white = &bulk->reached[WHITE][index];
    unfold(bulk->sorting->loose, extent_of(bulk->sorting->board, index), black->of[BLACK],
           white->of[WHITE]);
    for (enum colour colour = BLACK; colour <= WHITE; colour++)
        bulk->unsorted[index].of[colour] &= ~(black->of[colour] | white->of[colour]);
    bulk->forced[index] = bulk->unsorted[index];
    *black = *white = (struct patch){0};
    return 0;
}

/* What a domino reaches both forwards and backwards is its strong component. */
static uint64_t drop_component(struct bulk *bulk, uint32_t index)
{
    struct patch *const ahead = &bulk->reached[BLACK][index];
    struct patch *const behind = &bulk->reached[WHITE][index];
    const uint64_t dominoes = lanes_count(ahead->of[WHITE] & behind->of[WHITE]);
    for (enum colour colour = BLACK; colour <= WHITE; colour++) {
        bulk->unsorted[index].of[colour] &= ~(ahead->of[colour] & behind->of[colour]);
        bulk->forced[index].of[colour] &= ~(ahead->of[colour] & behind->of[colour]);
    }
    *ahead = *behind = (struct patch){0};
    return dominoes;
}

/* The white cells of unsorted dominoes that have a parallel one beside them. Two such are a cycle.
 */
static lanes in_pairs(const struct bulk *bulk, uint32_t index)
{
    const lanes by_black = on_same_side(sides_of(bulk, index, WHITE, bulk->paired),
                                        bulk->sheet.blocks[index].mates[WHITE]);
    return (bulk->paired[index].of[WHITE] | by_black) & bulk->unsorted[index].of[WHITE];
}

/* Starts both searches from a domino on a cycle, if the block has one in a square of 4 x 4 unsorted
 * cells. Where the board is that roomy, a component tends to be large. */
static bool start_in_roomy_place(struct bulk *bulk, uint32_t index)
{
    lanes room = bulk->unsorted[index].of[BLACK] & bulk->unsorted[index].of[WHITE];
    room &= __builtin_shufflevector(room, (lanes){0}, LANES_UP);
    room &= room >> 1;
    room &= room >> 1 & room << 1;
    if (!lanes_any(room) || !lanes_any(room &= in_pairs(bulk, index)))
        return false;
    unsigned lane = 0;
    while (!room[lane])
        lane++;
    const struct sheet_block *const block = &bulk->sheet.blocks[index];
    const uint32_t near[] = {index, block->above, block->left, block->right, block->below};
    for (enum colour colour = BLACK; colour <= WHITE; colour++) {
        bulk->reached[colour][index].of[WHITE] = only_lane(lane, room[lane] & -room[lane]);
        for (size_t way = 0; way < sizeof near / sizeof *near; way++)
            agenda_add(&bulk->agendas[colour], &bulk->sheet, near[way], true);
    }
    return true;
}

static void drop_large_components(struct bulk *bulk)
{
    const uint32_t count = bulk->sheet.count;
    const uint64_t enough = board_cells(bulk->sorting->board) / SHARE_THAT_PAYS / 2;
    struct pace pace = {bulk->sheet.host, 0};
    for (uint32_t step = 0, misses = 0; step < count && misses < MAX_MISSES; step++) {
        if (!pace_allows(&pace, 1))
            return;
        if (!start_in_roomy_place(bulk, (step + count / 2) % count))
            continue;
        host_parallel_for(bulk->helpers, 2, follow_colour, bulk);
        if (host_cancelled(bulk->sheet.host))
            return;
        if (for_each_block(bulk, drop_component) < enough) {
            misses++;
            step += count / (2 * MAX_MISSES);
        }
    }
}

static uint64_t store_rest(struct bulk *bulk, uint32_t index)
{
    struct sorting *const sorting = bulk->sorting;
    const struct extent extent = extent_of(sorting->board, index);
    const struct patch unsorted = bulk->unsorted[index];
    const lanes doubtful = unsorted.of[WHITE] & ~in_pairs(bulk, index);
    unfold(sorting->forced, extent, bulk->forced[index].of[BLACK] & ~unsorted.of[BLACK],
           bulk->forced[index].of[WHITE] & ~unsorted.of[WHITE]);
    unfold(sorting->unsorted, extent, (lanes){0}, unsorted.of[WHITE]);
    unfold(sorting->doubtful, extent, (lanes){0}, doubtful);
    if (lanes_any(doubtful))
        atomic_store_explicit(&bulk->has_doubts, true, memory_order_relaxed);
    return lanes_count(unsorted.of[WHITE]);
}

static bool allocate(struct bulk *bulk, struct arena *arena)
{
    const size_t count = bulk->sheet.count;
    struct patch **const sets[] = {&bulk->unsorted, &bulk->forced, &bulk->paired,
                                   &bulk->reached[BLACK], &bulk->reached[WHITE]};
    for (size_t set = 0; set < sizeof sets / sizeof *sets; set++) {
        *sets[set] = arena_alloc(arena, count + 1, sizeof(struct patch));
        if (!*sets[set])
            return false;
        (*sets[set])[count] = (struct patch){0};
    }
    for (struct agenda *agenda = bulk->agendas; agenda < bulk->agendas + 2; agenda++) {
        agenda->ring = arena_alloc(arena, count + 1, sizeof *agenda->ring);
        agenda->listed = arena_alloc_zeroed(arena, count + 1, sizeof *agenda->listed);
        if (!agenda->ring || !agenda->listed)
            return false;
        agenda->listed[count] = true;
    }
    bulk->sheet.blocks = arena_alloc(arena, count, sizeof *bulk->sheet.blocks);
    return bulk->sheet.blocks != NULL;
}

bool FOR_ISA(sort_in_bulk)(struct sorting *sorting)
{
    const struct board *const board = sorting->board;
    struct bulk bulk = {
        .sorting = sorting,
        .sheet = {sorting->host, sheet_size(board), NULL},
        .helpers = board->rows * board->stride >= MIN_WORDS_TO_SHARE ? sorting->host : NULL,
    };
    if (!allocate(&bulk, sorting->arena))
        return false;
    for_each_block(&bulk, load_cells);
    for_each_block(&bulk, find_mates);
    if (for_each_block(&bulk, start_at_uncovered) > 0 && !host_cancelled(sorting->host)) {
        list_every_block(&bulk, &bulk.agendas[BLACK]);
        list_every_block(&bulk, &bulk.agendas[WHITE]);
        host_parallel_for(bulk.helpers, 2, follow_colour, &bulk);
    }
    for_each_block(&bulk, drop_regions);
    if (host_cancelled(sorting->host))
        return true;

    list_every_block(&bulk, &bulk.agendas[BLACK]);
    peel(&bulk.sheet, &bulk.agendas[BLACK], bulk.unsorted);
    if (!host_cancelled(sorting->host))
        drop_large_components(&bulk);
    sorting->unsorted_count = for_each_block(&bulk, store_rest);
    sorting->has_doubts = bulk.has_doubts;
    return true;
}
