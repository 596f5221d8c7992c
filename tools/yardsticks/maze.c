/* Fifty of Hardjono's mazes, from a small congruential generator. */
#include "digger.h"
#include "yardstick.h"

static volatile int repeats = 50, seed = 1;
static int state, checksum;

static int draw(void) { return state = (state * 73 + 41) % 7001; }
static int one_in(int n) { return draw() % n == 0; }
static int pick(int n) { return draw() * n / 7001; }

static void job(void) {
    state = seed;
    int sum = 0;
    for (int round = 0; round < repeats; round++) {
        int start_x = draw() % 14 * 2 + 1;
        dig_maze(start_x, draw() % 10 * 2 + 1);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) sum = (sum * 3 + screen[y][x]) % 10007;
    }
    checksum = sum;
}

static void print_result(void) { printf("CHECKSUM %d\n", checksum); }
