/* NumPy arrays. The bytes are tried as a whole file, as a header, and as the elements of a sound
 * array, which must give the same boards in C's order of axes and in Fortran's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/target.h"
#include "tests/support/npy_files.h"
#include "tests/support/reading.h"

/* The first bytes of an input. */
struct choices {
    uint8_t free;
    uint8_t type;
    uint8_t boards;
    uint8_t rows;
    uint8_t columns;
};

static char *read_and_free(struct board_file file, const struct board_options *options)
{
    char *const drawing = read_and_draw(board_file_bytes(file), options, FUZZ_MAX_CELLS);
    free(file.data);
    return drawing;
}

static char *read_array(const struct choices *choices, struct bytes pattern, bool fortran_order,
                        const struct board_options *options)
{
    static const char *const types[] = {"|b1", "|i1", "|u1", "<i2", ">u2", "<f2", ">f2",
                                        "<i4", ">f4", "<f4", ">i8", "<u8", "<f8", ">f8"};
    const char *const type = types[choices->type % (sizeof types / sizeof *types)];
    const size_t size = (size_t)(type[2] - '0');
    const size_t boards = 1 + choices->boards % 3U;
    const size_t rows = 1 + choices->rows % 70U;
    const size_t columns = 1 + choices->columns % 70U;
    const size_t count = boards * rows * columns;
    uint8_t *const elements = malloc(count * size);
    if (!elements)
        abort();
    for (size_t cell = 0; cell < count; cell++) {
        const size_t turned =
            cell / columns / rows + boards * (cell / columns % rows + rows * (cell % columns));
        for (size_t byte = 0; byte < size; byte++)
            elements[(fortran_order ? turned : cell) * size + byte] =
                pattern.data[(cell * size + byte) % pattern.size];
    }
    char header[128];
    (void)snprintf(header, sizeof header,
                   "{'descr': '%s', 'fortran_order': %s, 'shape': (%zu, %zu, %zu), }", type,
                   fortran_order ? "True" : "False", boards, rows, columns);
    const struct board_file file = npy_file_with(header, (struct bytes){elements, count * size});
    free(elements);
    return read_and_free(file, options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct board_options by_free[] = {
        {.free = "1"},   {.free = "0"},     {.free = ""},       {.free = "-1"},
        {.free = "0.1"}, {.free = "65535"}, {.free = "1e-400"}, {.free = "1e39", .size = {2, 2}},
    };
    struct choices choices;
    if (size <= sizeof choices)
        return 0;
    memcpy(&choices, data, sizeof choices);
    const struct board_options *const options = &by_free[choices.free % 8];
    const struct bytes rest = {data + sizeof choices, size - sizeof choices};
    free(read_and_draw((struct bytes){data, size}, &by_free[data[size - 1] % 8], FUZZ_MAX_CELLS));

    char *const header = strndup((const char *)rest.data, rest.size);
    if (!header)
        abort();
    const size_t taken = strlen(header);
    free(read_and_free(npy_file_with(header, (struct bytes){rest.data + taken, rest.size - taken}),
                       options));
    free(header);

    char *const by_rows = read_array(&choices, rest, false, options);
    char *const by_columns = read_array(&choices, rest, true, options);
    if (strcmp(by_rows, by_columns) != 0 && !(is_refusal(by_rows) && is_refusal(by_columns)))
        abort();
    free(by_rows);
    free(by_columns);
    return 0;
}
