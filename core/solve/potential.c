#include "core/solve/potential.h"

#include <string.h>
#include <sys/param.h>

/* The same board must give the same tiling on every processor, so nothing may be fused. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif

enum {
    MOST_LEVELS = 17,
    MOST_STEPS = 40,
};

#define DAMPING 0.8F /* of Jacobi's steps */
#define LEAK 0.02F   /* the conductance of all nodes together to the ground */

/* It stops when the error's energy is down to either of these. */
#define ENERGY_PER_NODE 0.0001F
#define ENERGY_SHARE 0.001F

typedef float quad __attribute__((vector_size(16)));

/* The network at one scale. A node of the next is a square of four. */
struct level {
    struct network network;
    float leak;
    float *scale; /* what a unit of current does to a node's potential in a step of Jacobi's */
    float *residue;
};

static inline quad load(const float *from)
{
    quad values;
    memcpy(&values, from, sizeof values);
    return values;
}

static inline void store(float *to, quad values)
{
    memcpy(to, &values, sizeof values);
}

#define FOR_EACH_QUAD(at, network)                                                                 \
    for (size_t at = 0, at##_end = (network)->rows * (network)->stride; (at) < at##_end; (at) += 4)

/* It has a row of zeros before and after, so that edges need no care. */
static float *new_array(struct network *network)
{
    const size_t size = (network->rows + 2) * network->stride;
    float *const array = memset(network->spare, 0, size * sizeof *array);
    network->spare += size;
    return array + network->stride;
}

struct network network_in(void *memory, uint32_t rows, uint32_t columns)
{
    struct network network = {rows, columns, (columns + 7) / 8 * (size_t)8, .spare = memory};
    network.right = new_array(&network);
    network.down = new_array(&network);
    network.current = new_array(&network);
    network.potential = new_array(&network);
    return network;
}

/* The current that leaves four nodes under the potentials `x`. */
static inline quad outflow(const struct level *level, const float *x, size_t at)
{
    const float *const right = level->network.right + at;
    const float *const down = level->network.down + at;
    const size_t stride = level->network.stride;
    const quad here = load(x += at);
    return (load(right) * (here - load(x + 1)) + load(right - 1) * (here - load(x - 1))) +
           (load(down) * (here - load(x + stride)) +
            load(down - stride) * (here - load(x - stride))) +
           level->leak * here;
}

static struct level new_level(struct network network, float leak)
{
    struct level level = {.network = network, .leak = leak};
    level.scale = new_array(&level.network);
    level.residue = new_array(&level.network);
    FOR_EACH_QUAD (at, &network)
        store(level.scale + at, DAMPING / (load(network.right + at) + load(network.right + at - 1) +
                                           load(network.down + at) +
                                           load(network.down + at - network.stride) + leak));
    return level;
}

/* Two resistors side by side, and twice as long, are as good as their mean. */
static struct level coarser(const struct level *level)
{
    const struct network *const fine = &level->network;
    const struct network coarse =
        network_in(fine->spare, (fine->rows + 1) / 2, (fine->columns + 1) / 2);
    for (size_t row = 0; row < coarse.rows; row++) {
        for (size_t column = 0; column < coarse.columns; column++) {
            const size_t at = 2 * (row * fine->stride + column);
            const size_t below = at + fine->stride;
            coarse.right[row * coarse.stride + column] =
                (fine->right[at + 1] + fine->right[below + 1]) / 2;
            coarse.down[row * coarse.stride + column] =
                (fine->down[below] + fine->down[below + 1]) / 2;
        }
    }
    return new_level(coarse, 4 * level->leak);
}

static void find_residue(const struct level level)
{
    FOR_EACH_QUAD (at, &level.network)
        store(level.residue + at,
              load(level.network.current + at) - outflow(&level, level.network.potential, at));
}

static void pass_residue_up(const struct level level, const struct network coarse)
{
    const size_t stride = level.network.stride;
    for (size_t row = 0; row < coarse.rows; row++) {
        for (size_t column = 0; column < stride; column += 8) {
            const float *const from = level.residue + 2 * row * stride + column;
            const quad left = load(from) + load(from + stride);
            const quad right = load(from + 4) + load(from + stride + 4);
            store(coarse.current + row * coarse.stride + column / 2,
                  (quad){left[0], left[2], right[0], right[2]} +
                      (quad){left[1], left[3], right[1], right[3]});
        }
    }
}

static void pass_potential_down(const struct network fine, const struct network coarse)
{
    for (size_t row = 0; row < fine.rows; row++) {
        for (size_t column = 0; column < fine.stride; column += 8) {
            const quad more = load(coarse.potential + row / 2 * coarse.stride + column / 2);
            float *const to = fine.potential + row * fine.stride + column;
            store(to, load(to) + (quad){more[0], more[0], more[1], more[1]});
            store(to + 4, load(to + 4) + (quad){more[2], more[2], more[3], more[3]});
        }
    }
}

/* Guesses the first level's potentials from its currents. */
static void run_cycle(const struct level *levels, size_t count)
{
    for (size_t depth = 0; depth < count; depth++) {
        const struct level level = levels[depth];
        FOR_EACH_QUAD (at, &level.network)
            store(level.network.potential + at,
                  load(level.scale + at) * load(level.network.current + at));
        if (depth + 1 < count) {
            find_residue(level);
            pass_residue_up(level, levels[depth + 1].network);
        }
    }
    for (size_t depth = count - 1; depth-- > 0;) {
        const struct level level = levels[depth];
        pass_potential_down(level.network, levels[depth + 1].network);
        find_residue(level);
        FOR_EACH_QUAD (at, &level.network)
            store(level.network.potential + at,
                  load(level.network.potential + at) +
                      load(level.scale + at) * load(level.residue + at));
    }
}

static float dot(const struct network *network, const float *a, const float *b)
{
    quad sums = {0};
    FOR_EACH_QUAD (at, network)
        sums += load(a + at) * load(b + at);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void find_potentials(const struct network *network, const struct host *host)
{
    const float nodes = (float)network->rows * (float)network->columns;
    struct network finest = *network;
    float *const direction = new_array(&finest);
    float *const guess = finest.potential = new_array(&finest);
    const struct level level = new_level(finest, LEAK / nodes);
    struct level levels[MOST_LEVELS] = {level};
    size_t count = 1;
    for (; levels[count - 1].network.rows * levels[count - 1].network.columns > 1; count++)
        levels[count] = coarser(&levels[count - 1]);

    float *const potential = network->potential;
    float last_energy = 1;
    float enough = 0;
    for (unsigned step = 0; step < MOST_STEPS && !host_cancelled(host); step++) {
        run_cycle(levels, count);
        const float energy = dot(&finest, finest.current, guess);
        if (step == 0)
            enough = MAX(ENERGY_PER_NODE * nodes, energy * ENERGY_SHARE);
        if (!(energy > enough))
            break;
        FOR_EACH_QUAD (at, &finest)
            store(direction + at, load(guess + at) + energy / last_energy * load(direction + at));
        FOR_EACH_QUAD (at, &finest)
            store(level.residue + at, outflow(&level, direction, at));
        const float length = energy / dot(&finest, direction, level.residue);
        FOR_EACH_QUAD (at, &finest) {
            store(potential + at, load(potential + at) + length * load(direction + at));
            store(finest.current + at,
                  load(finest.current + at) - length * load(level.residue + at));
        }
        last_energy = energy;
    }
}
