/* Harry Hardjono's maze, as in roms/maze.asm. The includer supplies the two kinds of chance. */
#include <string.h>

enum { WALL = 151, FLOOR = ' ', WIDTH = 31, HEIGHT = 23, LINK = 88, LONGEST = 250 };

static int one_in(int n);
static int pick(int n);

static const char letters[] = "UDLR";
static const int x_steps[] = {0, 0, -1, 1}, y_steps[] = {-1, 1, 0, 0};
static unsigned char screen[24][32];

/* A letter for one of the open ways, or 0. */
static char choose(int x, int y, int length) {
    char open[4];
    int count = 0;
    for (int way = 0; way < 4; way++) {
        int to_x = x + 2 * x_steps[way], to_y = y + 2 * y_steps[way];
        int is_blind = one_in(LINK);
        if (length > LONGEST || to_x < 1 || to_x >= WIDTH || to_y < 1 || to_y >= HEIGHT) continue;
        if (is_blind || screen[to_y][to_x] == WALL) open[count++] = letters[way];
    }
    int chosen = pick(count);
    return count ? open[chosen] : 0;
}

/* Each pass digs the whole trail again, then takes one step on or one step back. */
static void dig_maze(int start_x, int start_y) {
    memset(screen, 0, sizeof screen);
    for (int y = 0; y < HEIGHT; y++) memset(screen[y], WALL, WIDTH);
    char trail[256];
    int length = 0;
    do {
        int x = start_x, y = start_y;
        screen[y][x] = FLOOR;
        for (int i = 1; i < length; i++) {
            int way = strchr(letters, trail[i]) - letters;
            for (int step = 0; step < 2; step++) {
                x += x_steps[way];
                y += y_steps[way];
                screen[y][x] = FLOOR;
            }
        }
        char letter = choose(x, y, length);
        if (letter)
            trail[length++] = letter;
        else
            length--;
    } while (length > 0);
}
