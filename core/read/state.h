/* What a reader remembers between calls. Only core/read/ looks inside. */
#ifndef CORE_READ_STATE_H
#define CORE_READ_STATE_H

#include <stdbool.h>

struct board_reader {
    bool at_end;
};

#endif
