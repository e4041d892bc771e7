/* What libFuzzer calls, and what the targets share. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

/* Larger boards would only slow the search. */
enum {
    FUZZ_MAX_CELLS = 1 << 14
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
