/* Images: from the pixels that a decoder finds free to the cells of a board. */
#ifndef CORE_READ_IMAGE_H
#define CORE_READ_IMAGE_H

#include "core/read/read.h"

/* The reader stands at the first image. */
enum status image_start(struct board_reader *reader, const struct board_options *options,
                        struct fault *fault);

enum status image_next(struct board_reader *reader, struct arena *arena, struct board *board,
                       struct fault *fault);

#endif
