#include "core/answer.h"

#include "core/check/check.h"

struct result {
    struct solution solution;
};

enum status answer_board(const struct board *board, const struct solve_options *options,
                         const struct host *host, struct arena *arena, const struct result **result,
                         struct fault *fault)
{
    struct proof proof;
    const enum status status = solve_board(board, options, host, arena, &proof);
    return status == STATUS_OK ? accept_proof(board, &proof, host, arena, result, fault) : status;
}

enum status accept_proof(const struct board *board, const struct proof *proof,
                         const struct host *host, struct arena *arena, const struct result **result,
                         struct fault *fault)
{
    struct result *const made = arena_alloc(arena, 1, sizeof *made);
    if (!made)
        return STATUS_NO_MEMORY;
    made->solution.board = *board;
    made->solution.proof = *proof;
    host_report(host, STAGE_CHECK, 0);
    const enum status status = check_proof(board, proof, host, &made->solution.tally, fault);
    *result = status == STATUS_OK ? made : NULL;
    return status;
}

const struct solution *result_solution(const struct result *result)
{
    return &result->solution;
}
