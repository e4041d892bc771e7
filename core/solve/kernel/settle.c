#include "core/solve/kernel/settle.h"
#include "core/solve/kernel/parts.h"
#include "core/solve/passes.h"

struct settling {
    const struct tiling *tiling;
    struct shared_census census;
};

static void settle_band(const struct window *band, void *argument)
{
    struct settling *const work = argument;
    struct census census = {{0, 0}};
    for (uint32_t row = 0; row < band->rows; row++) {
        struct block *const blocks = &band->mosaic->blocks[window_row(band, row)];
        KERNEL(import_row)(band->mosaic, band->top + row, work->tiling);
        for (struct block *block = blocks; block < blocks + band->columns; block++) {
            settle_block(block);
            count_roots(&census, block);
        }
    }
    add_census(&work->census, census);
}

struct census KERNEL(settle)(const struct mosaic *mosaic, const struct tiling *tiling)
{
    struct settling work = {.tiling = tiling};
    pass_run(pass_in_bands(mosaic), settle_band, &work);
    return total_of(&work.census);
}
