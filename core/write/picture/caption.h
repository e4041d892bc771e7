/* The words under a picture: the answer, a legend, and the board's size. */
#ifndef CORE_WRITE_PICTURE_CAPTION_H
#define CORE_WRITE_PICTURE_CAPTION_H

#include "core/write/picture/badge.h"
#include "core/write/picture/cells.h"
#include "core/write/write.h"

enum {
    CAPTION_TEXT_SIZE = 128,
    CAPTION_MAX_ENTRIES = 5,
};

struct legend_entry {
    enum badge badge;
    char text[CAPTION_TEXT_SIZE];
};

struct caption {
    const char *answer;
    char headline[CAPTION_TEXT_SIZE];
    struct legend_entry legend[CAPTION_MAX_ENTRIES];
    size_t legend_entries;
    char footnote[CAPTION_TEXT_SIZE];
};

/* `stretched` says that the picture's cells are not square. */
void caption_compose(struct caption *caption, const struct solution *solution, bool stretched);

/* Returns the caption's bottom right corner. Without a canvas it only measures. */
struct point caption_draw(struct canvas *canvas, const struct caption *caption,
                          struct point corner);

/* Likewise, the line that tells which cells a close-up shows. */
struct point caption_draw_range(struct canvas *canvas, struct cell_range range,
                                struct point corner);

#endif
