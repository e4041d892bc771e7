#include "core/solve/passes.h"

/* Enough work to be worth waking a thread. */
enum {
    BLOCKS_PER_BAND = 2048
};

/* The mosaic, cut into windows of one shape but for those at its right and bottom edges. */
struct pass {
    const struct kernel *kernel;
    const struct mosaic *mosaic;
    uint32_t rows;
    uint32_t columns;
    uint32_t shift; /* of all windows, up and to the left */
};

struct settling {
    struct pass pass;
    const struct board *board;
    const struct tiling *tiling;
    atomic_uint_least64_t uncovered[2];
};

struct exporting {
    struct pass pass;
    const struct board *board;
    uint64_t *right;
    uint64_t *down;
};

static struct pass in_bands(const struct kernel *kernel, const struct mosaic *mosaic)
{
    return (struct pass){kernel, mosaic, divide_up(BLOCKS_PER_BAND, mosaic->columns),
                         mosaic->columns, 0};
}

static size_t window_count(const struct pass *pass)
{
    return (size_t)divide_up(pass->mosaic->rows + pass->shift, pass->rows) *
           divide_up(pass->mosaic->columns + pass->shift, pass->columns);
}

/* Where the nth window along an axis starts. */
static uint32_t edge(uint32_t nth, uint32_t step, uint32_t shift, uint32_t length)
{
    return nth == 0 ? 0 : MIN(nth * step - shift, length);
}

static struct window nth_window(const struct pass *pass, size_t number)
{
    const struct mosaic *const mosaic = pass->mosaic;
    const uint32_t across = divide_up(mosaic->columns + pass->shift, pass->columns);
    const uint32_t y = (uint32_t)number / across;
    const uint32_t x = (uint32_t)number % across;
    const uint32_t top = edge(y, pass->rows, pass->shift, mosaic->rows);
    const uint32_t left = edge(x, pass->columns, pass->shift, mosaic->columns);
    return (struct window){mosaic, top, left,
                           edge(y + 1, pass->rows, pass->shift, mosaic->rows) - top,
                           edge(x + 1, pass->columns, pass->shift, mosaic->columns) - left};
}

static void settle_band(void *argument, size_t number)
{
    struct settling *const work = argument;
    if (host_cancelled(work->pass.mosaic->host))
        return;
    const struct window band = nth_window(&work->pass, number);
    const struct census census = work->pass.kernel->settle(&band, work->board, work->tiling);
    atomic_fetch_add(&work->uncovered[BLACK], census.uncovered[BLACK]);
    atomic_fetch_add(&work->uncovered[WHITE], census.uncovered[WHITE]);
}

struct census pass_settle(const struct kernel *kernel, const struct mosaic *mosaic,
                          const struct board *board, const struct tiling *tiling)
{
    struct settling work = {.pass = in_bands(kernel, mosaic), .board = board, .tiling = tiling};
    host_parallel_for(mosaic->host, window_count(&work.pass), settle_band, &work);
    return (struct census){{work.uncovered[BLACK], work.uncovered[WHITE]}};
}

static void match_window(void *argument, size_t number)
{
    const struct pass *const pass = argument;
    const struct window window = nth_window(pass, number);
    if (!host_cancelled(pass->mosaic->host))
        pass->kernel->match(&window);
}

void pass_match(const struct kernel *kernel, const struct mosaic *mosaic, uint32_t side,
                uint32_t shift)
{
    struct pass pass = {kernel, mosaic, side, side, shift};
    host_parallel_for(mosaic->host, window_count(&pass), match_window, &pass);
}

static void export_band(void *argument, size_t number)
{
    const struct exporting *const work = argument;
    const struct window band = nth_window(&work->pass, number);
    if (!host_cancelled(work->pass.mosaic->host))
        work->pass.kernel->export_tiling(&band, work->board, work->right, work->down);
}

void pass_export(const struct kernel *kernel, const struct mosaic *mosaic,
                 const struct board *board, uint64_t *right, uint64_t *down)
{
    struct exporting work = {.pass = in_bands(kernel, mosaic), .board = board};
    work.right = right;
    work.down = down;
    host_parallel_for(mosaic->host, window_count(&work.pass), export_band, &work);
}
