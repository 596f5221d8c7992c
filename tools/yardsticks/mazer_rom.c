/* The maze that roms/mazer.asm makes from seed 1, in style 0 at size 2. */
#include <string.h>

#include "rnd.h"
#include "yardstick.h"

enum { WIDTH = 255, HEIGHT = 191, COLUMNS = (WIDTH - 2) / 2, ROWS = (HEIGHT - 2) / 2 };
enum { STRAIGHT = 55, TURN = 85, CENTRE = 50, BORDER = 80, TRIES = 2 };

/* A place is x + STRIDE * y, and a way is the distance to the next cell, or 0 for none. */
enum { STRIDE = 256, RIGHT = 1, DOWN = STRIDE };

static volatile int seed = 1;
static char walls[STRIDE * HEIGHT];

static int roll(int percent) { return rnd(100) < percent; }

static int if_open(int place, int way) { return walls[place + 2 * way] ? 0 : way; }

/* One of the two ways along an axis, as the centre pulls. */
static int way_along(int place, int axis) {
    int is_beyond = axis == RIGHT ? place % STRIDE > WIDTH / 2 : place / STRIDE > HEIGHT / 2;
    int inward = is_beyond ? -axis : axis;
    return roll(CENTRE) ? inward : -inward;
}

static int aside(int place, int way) {
    int side = way_along(place, way % STRIDE ? DOWN : RIGHT);
    return if_open(place, side) ? side : if_open(place, -side);
}

static int ahead(int place, int way) { return if_open(place, way) ? way : aside(place, way); }

static void draw_line(int place, int way) {
    while (way) {
        walls[place] = walls[place + way] = walls[place + 2 * way] = 1;
        place += 2 * way;
        if (roll(STRAIGHT)) {
            way = ahead(place, way);
        } else if (roll(TURN)) {
            int side = aside(place, way);
            way = side ? side : if_open(place, way);
        } else {
            break;
        }
    }
}

static void start_on_border(void) {
    int nth = rnd(COLUMNS + ROWS);
    int way = nth < COLUMNS ? DOWN : RIGHT;
    int place = nth < COLUMNS ? 2 * (nth + 1) : 2 * (nth - COLUMNS + 1) * STRIDE;
    if (rnd(2)) {
        place += way * (nth < COLUMNS ? HEIGHT - 1 : WIDTH - 1);
        way = -way;
    }
    draw_line(place, if_open(place, way));
}

static void start_in_field(void) {
    int x = 2 * (rnd(COLUMNS) + 1);
    int place = x + 2 * (rnd(ROWS) + 1) * STRIDE;
    int wanted = way_along(place, rnd(2) ? DOWN : RIGHT);
    int way = ahead(place, wanted);
    draw_line(place, way ? way : if_open(place, -wanted));
}

static void job(void) {
    random_state = seed;
    memset(walls, 0, sizeof walls);
    for (int x = 0; x < WIDTH; x++) walls[x] = walls[x + (HEIGHT - 1) * STRIDE] = 1;
    for (int y = 0; y < HEIGHT; y++) walls[y * STRIDE] = walls[WIDTH - 1 + y * STRIDE] = 1;

    for (int tries = (COLUMNS * ROWS + 3) / 4 * TRIES; tries > 0; tries--) {
        if (roll(BORDER))
            start_on_border();
        else
            start_in_field();
    }
    /* Join each point that is still free to the wall on its left. */
    for (int y = 2; y < HEIGHT - 1; y += 2)
        for (int x = 2; x < WIDTH - 1; x += 2) {
            int place = x + y * STRIDE;
            if (!walls[place] && walls[place - 2]) draw_line(place - 2, RIGHT);
        }
}

static void print_result(void) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) putchar(walls[x + y * STRIDE] ? '#' : '.');
        putchar('\n');
    }
}
