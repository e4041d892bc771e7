#include "tests/support/npy_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PREFIX_SIZE = 10,
    ALIGNMENT = 64,
};

struct board_file npy_file_with(const char *header, struct bytes elements)
{
    const size_t start = (PREFIX_SIZE + strlen(header) + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
    const size_t length = start - PREFIX_SIZE;
    char *const data = malloc(start + elements.size + 1);
    if (!data)
        abort();
    (void)snprintf(data, start + 1, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, (int)(length % 256),
                   (int)(length / 256), (int)length - 1, header);
    memcpy(data + start, elements.data, elements.size);
    return (struct board_file){(uint8_t *)data, start + elements.size};
}

struct board_file npy_file_from(const struct npy_recipe *recipe, const struct board *boards,
                                size_t count)
{
    const size_t rows = boards->rows;
    const size_t columns = boards->columns;
    const size_t size = (size_t)(recipe->descr[2] - '0');
    uint8_t *const elements = calloc(count * rows * columns, size);
    if (!elements)
        abort();
    for (size_t cell = 0; cell < count * rows * columns; cell++) {
        const size_t board = cell / columns / rows;
        const size_t row = cell / columns % rows;
        const size_t column = cell % columns;
        const size_t index = recipe->fortran_order ? board + count * (row + rows * column) : cell;
        const bool free = bitmap_get(boards[board].free, boards->stride, row, column);
        const uint64_t bits = free ? recipe->free : recipe->hole;
        for (size_t byte = 0; byte < size; byte++)
            elements[index * size + (recipe->descr[0] == '>' ? size - 1 - byte : byte)] =
                (uint8_t)(bits >> 8 * byte);
    }
    char stack[32] = "";
    char header[160];
    if (recipe->stack || count > 1)
        (void)snprintf(stack, sizeof stack, "%zu, ", count);
    (void)snprintf(header, sizeof header,
                   "{'descr': '%s', 'fortran_order': %s, 'shape': (%s%zu, %zu), }", recipe->descr,
                   recipe->fortran_order ? "True" : "False", stack, rows, columns);
    const struct board_file file =
        npy_file_with(header, (struct bytes){elements, count * rows * columns * size});
    free(elements);
    return file;
}
