/* The formats that list their holes: poj, zoj and square. */
#ifndef CORE_READ_HOLE_LIST_H
#define CORE_READ_HOLE_LIST_H

#include "core/read/read.h"

/* The reader stands at the first number, and its format is settled. */
enum status hole_list_start(struct board_reader *reader, const struct board_options *options,
                            struct fault *fault);

enum status hole_list_next(struct board_reader *reader, struct arena *arena, struct board *board,
                           struct fault *fault);

#endif
