/* The maze that roms/maze.asm makes from seed 1. */
#include "digger.h"
#include "rnd.h"
#include "yardstick.h"

static volatile int seed = 1;

static int one_in(int n) { return rnd(n) == 0; }
static int pick(int n) { return rnd(n); }

static void job(void) {
    random_state = seed;
    int start_x = rnd(14) * 2 + 1;
    dig_maze(start_x, rnd(10) * 2 + 1);
}

static void print_result(void) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) putchar(screen[y][x] == WALL ? '#' : '.');
        putchar('\n');
    }
}
