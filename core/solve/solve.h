/* The solver: from a board to a proof. docs/architecture.md explains the method. */
#ifndef CORE_SOLVE_SOLVE_H
#define CORE_SOLVE_SOLVE_H

#include "core/arena.h"
#include "core/board.h"
#include "core/host.h"
#include "core/options.h"
#include "core/proof.h"
#include "core/status.h"

/* The kernel is compiled once for each of these, and all give the same proof. */
enum isa {
    ISA_BASELINE,
    ISA_AVX2,
    ISA_AVX512,
    ISA_COUNT,
};

/* "baseline", "avx2" or "avx512": the values of DOMINOD_ISA. */
const char *isa_name(enum isa isa);
bool isa_supported(enum isa isa);
enum isa isa_best(void);

struct solve_options {
    enum goal goal;
    enum isa isa;     /* one that is supported */
    bool for_picture; /* take longer over a tiling that shows what the board forces */
};

/* Decides whether `board` can be tiled. `proof` points into `arena` and lives until it is rewound.
 * It depends on the board, `goal` and `for_picture`, not on the host's threads. Only the calling
 * thread allocates. A NO is a result: the failures are STATUS_NO_MEMORY and STATUS_CANCELLED. */
enum status solve_board(const struct board *board, const struct solve_options *options,
                        const struct host *host, struct arena *arena, struct proof *proof);

#endif
