/* Any bytes, as a verdict on each of a few boards. Nothing may crash, leak or break the fault's
 * contract, and no false answer may be accepted. */
#include <stdlib.h>

#include "core/base/utf8.h"
#include "core/verify/verify.h"
#include "tests/fuzz/target.h"
#include "tests/support/results.h"

static const struct {
    const char *cells;
    bool tileable;
} boards[] = {
    {".#./.../..#/...", true},
    {".##./..../.##.", false},
    {"#...", false},
    {"#", true},
    {"#................................................................../"
     "..................................................................#",
     true},
};

static void require_one_line_of_utf8(const char *reason)
{
    const uint8_t *at = (const uint8_t *)reason;
    size_t left = strlen(reason);
    if (left == 0)
        abort();
    while (left > 0) {
        struct character character = utf8_decode(at, left);
        if (character.code < ' ' || character.code == UTF8_INVALID)
            abort();
        at += character.size;
        left -= character.size;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct arena arena;
    if (!arena.base && !arena_open(&arena, 1 << 20, NULL))
        abort();
    for (size_t index = 0; index < sizeof boards / sizeof *boards; index++) {
        arena_rewind(&arena, 0);
        const struct board board = result_drawn(&arena, boards[index].cells, NULL).board;
        struct verifier verifier;
        verify_begin(&verifier, (struct bytes){data, size}, 1);
        struct fault fault;
        enum status status;
        do
            status = verify_board(&verifier, &board, NULL, &arena, &fault);
        while (status == STATUS_OK && verify_end(&verifier, &fault) != STATUS_OK);

        if (verifier.tileable != (boards[index].tileable ? verifier.boards : 0))
            abort();
        if (status == STATUS_BAD_PROOF)
            require_one_line_of_utf8(fault.reason);
        else if (status != STATUS_OK)
            abort();
    }
    return 0;
}
