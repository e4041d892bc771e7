/* Shapes that were made up to hurt the solver, each aimed at one thing that it relies on. */
#include "tests/support/families.h"

static struct sketch draw_named(const char *name, struct arena *arena, uint32_t side,
                                struct random *random)
{
    return family_named(name)->draw(arena, side, random);
}

/* The next three put known shapes at odds with the direction and parity of the first dominoes. */
static struct sketch dipole_turned(struct arena *arena, uint32_t side, struct random *random)
{
    const struct sketch dipole = draw_named("dipole", arena, side, random);
    return sketch_turned(arena, &dipole);
}

static struct sketch rooms_turned(struct arena *arena, uint32_t side, struct random *random)
{
    const struct sketch rooms = draw_named("rooms", arena, side, random);
    const struct sketch mirrored = sketch_mirrored(arena, &rooms);
    return sketch_turned(arena, &mirrored);
}

static struct sketch aztec_shifted(struct arena *arena, uint32_t side, struct random *random)
{
    const struct sketch aztec = draw_named("aztec", arena, side, random);
    struct sketch sketch = sketch_blocked(arena, side + 3, side + 5);
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            sketch_put(&sketch, row + 2, column + 5, sketch_is_free(&aztec, row, column));
    return sketch;
}

/* Many long paths wind through three wide gates and nearly fill them. */
static struct sketch gates(struct arena *arena, uint32_t side, struct random *random)
{
    const uint32_t gate = side / 4;
    struct sketch sketch = draw_dipole(arena, side, side / 16, random);
    for (uint32_t wall = 0; wall < 3; wall++) {
        const uint32_t left = side / 3 + wall * (side / 6 - 1);
        sketch_fill(&sketch, (struct area){wall % 2 ? 0 : gate, left, side - gate, 2}, false);
    }
    return sketch;
}

/* A corridor `width` wide that winds inward, with `paths` holes of one colour near its start and as
 * many of the other near its end. */
static struct sketch draw_spiral(struct arena *arena, uint32_t side, uint32_t width, uint32_t paths,
                                 struct random *random)
{
    struct sketch sketch = sketch_blocked(arena, side, side);
    const uint32_t pitch = width + 1;
    struct area last = {0};
    for (uint32_t low = 0, high = side; high >= low + 3 * pitch; low += pitch, high -= pitch) {
        const uint32_t start = low == 0 ? 0 : low - pitch;
        sketch_fill(&sketch, (struct area){low, start, width, high - start}, true);
        sketch_fill(&sketch, (struct area){low, high - width, high - low, width}, true);
        sketch_fill(&sketch, (struct area){high - width, low, width, high - low}, true);
        last = (struct area){low + pitch, low, high - low - pitch, width};
        sketch_fill(&sketch, last, true);
    }
    sketch_punch(&sketch, (struct area){0, 0, width, side}, BLACK, paths, random);
    sketch_punch(&sketch, last, WHITE, paths, random);
    return sketch;
}

/* One path as long as the board is large, which enters every block many times. */
static struct sketch spiral(struct arena *arena, uint32_t side, struct random *random)
{
    return draw_spiral(arena, side, 2, 1, random);
}

/* Several such paths, with walls too thin for a block's distance to mean anything. */
static struct sketch wide_spiral(struct arena *arena, uint32_t side, struct random *random)
{
    return draw_spiral(arena, side, 16, 3, random);
}

/* Staircase walls force every domino beside them, and moves run one way only. */
static struct sketch bands(struct arena *arena, uint32_t side, struct random *random)
{
    struct sketch sketch = sketch_free(arena, side, side);
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            if ((row + column) % 45 == 0)
                sketch_put(&sketch, row, column, false);
    sketch_punch(&sketch, sketch_whole(&sketch), BLACK, side / 16, random);
    sketch_punch(&sketch, sketch_whole(&sketch), WHITE, side / 16, random);
    return sketch;
}

/* Sierpinski's carpet, with holes of every size and an excess of one colour at every scale. */
static struct sketch carpet(struct arena *arena, uint32_t side, struct random *random)
{
    struct sketch sketch = sketch_free(arena, side, side);
    const uint32_t shift = random_below(random, side);
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            for (uint32_t y = row + shift, x = column; y > 0 && x > 0; y /= 3, x /= 3)
                if (y % 3 == 1 && x % 3 == 1)
                    sketch_put(&sketch, row, column, false);
    return sketch;
}

/* Far more excess on each side than the middle can carry: searches fill every route, then fail. */
static struct sketch flooded(struct arena *arena, uint32_t side, struct random *random)
{
    return draw_dipole(arena, side, side, random);
}

/* A round edge has every slope, so no regular start fits it. */
static struct sketch disc(struct arena *arena, uint32_t side, struct random *random)
{
    struct sketch sketch = sketch_blocked(arena, side, side);
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            const int64_t y = 2 * (int64_t)row + 1 - side;
            const int64_t x = 2 * (int64_t)column + 1 - side;
            sketch_put(&sketch, row, column, x * x + y * y <= (int64_t)side * side);
        }
    }
    sketch_punch(&sketch, sketch_whole(&sketch), BLACK, side / 16, random);
    sketch_punch(&sketch, sketch_whole(&sketch), WHITE, side / 16, random);
    return sketch;
}

/* Frozen corners, with enough holes that neither rows nor columns give a good start. */
static struct sketch aztec_dilute(struct arena *arena, uint32_t side, struct random *random)
{
    struct sketch sketch = draw_named("aztec", arena, side, random);
    sketch_punch(&sketch, sketch_whole(&sketch), BLACK, (uint64_t)side * side / 2000, random);
    sketch_punch(&sketch, sketch_whole(&sketch), WHITE, (uint64_t)side * side / 2000, random);
    return sketch;
}

static uint32_t strip_length(uint32_t side)
{
    return side < 1000 ? side * side : 1000000;
}

/* Two rows, so that blocks are nearly empty, with a hole at each end. */
static struct sketch strip(struct arena *arena, uint32_t side, struct random *random)
{
    const uint32_t length = strip_length(side);
    struct sketch sketch = sketch_free(arena, 2, length);
    sketch_punch(&sketch, (struct area){0, 0, 2, side}, BLACK, 1, random);
    sketch_punch(&sketch, (struct area){0, length - side, 2, side}, WHITE, 1, random);
    return sketch;
}

static struct sketch strip_turned(struct arena *arena, uint32_t side, struct random *random)
{
    const struct sketch flat = strip(arena, side, random);
    return sketch_turned(arena, &flat);
}

/* The same with holes all along, so that nearly empty blocks get every stage of the solver. */
static struct sketch strip_dilute(struct arena *arena, uint32_t side, struct random *random)
{
    return draw_dilute(arena, 2, strip_length(side), 1, random);
}

/* Between dilute1 and dilute5: paths are still long, and already many. */
static struct sketch dilute3(struct arena *arena, uint32_t side, struct random *random)
{
    return draw_dilute(arena, side, side, 3, random);
}

const struct family hostile_families[] = {
    {"dilute3", dilute3},
    {"dipole-turned", dipole_turned},
    {"rooms-turned", rooms_turned},
    {"aztec-shifted", aztec_shifted},
    {"aztec-dilute", aztec_dilute},
    {"gates", gates},
    {"flooded", flooded},
    {"spiral", spiral},
    {"wide-spiral", wide_spiral},
    {"bands", bands},
    {"carpet", carpet},
    {"disc", disc},
    {"strip", strip},
    {"strip-turned", strip_turned},
    {"strip-dilute", strip_dilute},
    {NULL, NULL},
};
