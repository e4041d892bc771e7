#include "core/solve/lone.h"

bool find_lone_cell(const struct board *board, struct lone_cell *cell)
{
    const size_t stride = board->stride;
    for (uint32_t row = 0; row < board->rows; row++) {
        const uint64_t *const words = board->free + row * stride;
        for (size_t word = 0; word < stride; word++) {
            const uint64_t above = row > 0 ? (words - stride)[word] : 0;
            const uint64_t below = row + 1 < board->rows ? words[word + stride] : 0;
            uint64_t lone = words[word] & ~(above | below | words[word] << 1 | words[word] >> 1);
            if (!lone)
                continue;
            lone &= ~(word > 0 ? words[word - 1] >> 63 : 0);
            lone &= ~(word + 1 < stride ? words[word + 1] << 63 : 0);
            if (lone) {
                *cell = (struct lone_cell){row,
                                           (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(lone)};
                return true;
            }
        }
    }
    return false;
}
