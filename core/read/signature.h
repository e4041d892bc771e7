/* Kinds of file that their first bytes give away. */
#ifndef CORE_READ_SIGNATURE_H
#define CORE_READ_SIGNATURE_H

#include <stdbool.h>

#include "core/base/bytes.h"

enum image_kind {
    IMAGE_NONE,
    IMAGE_PNG,
    IMAGE_PLAIN_PBM,
    IMAGE_RAW_PBM,
    IMAGE_OTHER_NETPBM,
};

enum image_kind image_kind_of(struct bytes file);

bool is_image(struct bytes file);
bool is_npy(struct bytes file);

/* For a file that is neither text in UTF-8 nor of those kinds: what it is and what to do
 * about it, as the end of a sentence that starts "the file is". Otherwise NULL. */
const char *describe_foreign_file(struct bytes file);

#endif
