/* cc library.c $(pkg-config --cflags --libs dominod) */
#include <dominod.h>
#include <stdio.h>

int main(void)
{
    const uint8_t mask[3][4] = {{1, 1, 1, 1}, {1, 0, 0, 1}, {1, 1, 1, 1}};
    char grid[3][4];

    struct dominod_solver *solver = dominod_open(1 << 20);
    if (!solver) {
        perror("dominod_open");
        return 1;
    }
    const enum dominod_status status = dominod_solve(solver, mask[0], 3, 4, DOMINOD_DECIDE);
    if (status == DOMINOD_OK) {
        const bool tileable = dominod_tileable(solver);
        dominod_grid(solver, tileable ? DOMINOD_TILING : DOMINOD_OBSTACLE, grid[0]);
        printf("%s\n%.4s\n%.4s\n%.4s\n", tileable ? "YES" : "NO", grid[0], grid[1], grid[2]);
    } else {
        fprintf(stderr, "%s\n", dominod_error(solver));
    }
    dominod_close(solver);
    return status != DOMINOD_OK;
}
