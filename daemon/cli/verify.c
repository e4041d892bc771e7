/* dominod verify BOARD VERDICT */
#include "core/verify/verify.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "daemon/cli/commands.h"
#include "daemon/job/input.h"

static enum exit_status reject(const char *path, uint64_t line, const char *reason)
{
    char text[COMPLAINT_SIZE];
    fputs(blame(text, operand_name(path), line, reason), stderr);
    return EXIT_REFUSED;
}

static enum exit_status load(const char *path, const char *limit_key, uint64_t limit,
                             struct arena *arena, struct input *input)
{
    struct fault fault;
    enum status status = input_open(input, operand_open(path), NULL, &fault);
    if (status == STATUS_OK)
        status = input_load(input, limit_key, limit, NULL, arena, &fault);
    if (input->fd >= 0)
        close(input->fd);
    if (status == STATUS_OK)
        return EXIT_DONE;
    if (status == STATUS_NO_MEMORY)
        fault_past_size(&fault, "the file needs more room", "memory", arena->reserved);
    reject(path, 0, fault.reason);
    return status_for_input(input->error);
}

static enum status verify_all(struct board_reader *reader, struct verifier *verifier,
                              struct arena *arena, struct fault *fault)
{
    const size_t mark = arena_mark(arena);
    while (!reader_at_end(reader)) {
        struct board board;
        enum status status = reader_next_board(reader, arena, &board, fault);
        if (status == STATUS_OK)
            status = verify_board(verifier, &board, NULL, arena, fault);
        if (status != STATUS_OK)
            return status;
        arena_rewind(arena, mark);
    }
    return verify_end(verifier, fault);
}

static enum exit_status verify_files(const char *board_path, const char *verdict_path,
                                     const struct settings *settings, struct arena *arena)
{
    struct input boards;
    struct input verdicts;
    enum exit_status loaded = load(board_path, "max_file", settings->max_file, arena, &boards);
    if (loaded == EXIT_DONE)
        loaded = load(verdict_path, "max_output", settings->max_output, arena, &verdicts);
    if (loaded != EXIT_DONE)
        return loaded;

    struct board_options options = settings_for_file(settings, operand_name(board_path));
    struct board_reader reader;
    struct verifier verifier;
    struct fault fault;
    uint64_t seed;
    if (getentropy(&seed, sizeof seed) != 0)
        return complain(EXIT_SYSTEM, "cannot get a random number: %s", strerror(errno));
    verify_begin(&verifier, verdicts.bytes, seed);
    enum status status = input_start_reader(&boards, settings, NULL, &options, &reader, &fault);
    if (status == STATUS_OK)
        status = verify_all(&reader, &verifier, arena, &fault);
    if (status == STATUS_NO_MEMORY)
        fault_past_size(&fault, "the file needs more room", "memory", settings->memory);
    if (status != STATUS_OK)
        return reject(status == STATUS_BAD_PROOF ? verdict_path : board_path, fault.line,
                      fault.reason);
    printf("accepted: %" PRIu64 " YES, %" PRIu64 " NO\n", verifier.tileable,
           verifier.boards - verifier.tileable);
    return EXIT_DONE;
}

enum exit_status command_verify(const struct invocation *invocation)
{
    const char *const board_path = invocation->operands[0];
    const char *const verdict_path = invocation->operands[1];
    if (strcmp(board_path, "-") == 0 && strcmp(verdict_path, "-") == 0)
        return complain(EXIT_USAGE, "only one of BOARD and VERDICT can be standard input");
    struct arena arena;
    if (!arena_open(&arena, invocation->settings->memory, NULL))
        return complain(EXIT_SYSTEM, "cannot reserve memory: %s", strerror(errno));
    const enum exit_status status =
        verify_files(board_path, verdict_path, invocation->settings, &arena);
    arena_close(&arena);
    return status;
}
