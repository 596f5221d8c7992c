/* Fixed-point arithmetic in nested loops. */
#include "yardstick.h"

enum { ONE = 4096 };

static volatile int repeats = 300;
static int checksum;

static void job(void) {
    int sum = 0;
    for (int round = 1; round <= repeats; round++)
        for (int i = 1; i <= 100; i++)
            for (int j = 1; j <= 100; j++) {
                int x = (i * j + round) * ONE / 8;
                sum = (sum + x * 3 / 2 / ONE + (i ^ j)) % 10007;
            }
    checksum = sum;
}

static void print_result(void) { printf("CHECKSUM %d\n", checksum); }
