/* Stacks of boards as .npy files of any type and order, in memory. Any failure aborts. */
#ifndef TESTS_SUPPORT_NPY_FILES_H
#define TESTS_SUPPORT_NPY_FILES_H

#include "tests/support/board_files.h"

struct npy_recipe {
    const char *descr; /* such as "<f8" */
    bool fortran_order;
    bool stack;    /* three axes, even for one board */
    uint64_t free; /* the bits of the two values */
    uint64_t hole;
};

/* The boards all have one size. */
struct board_file npy_file_from(const struct npy_recipe *recipe, const struct board *boards,
                                size_t count);

/* A file of version 1 with any header and elements. */
struct board_file npy_file_with(const char *header, struct bytes elements);

#endif
