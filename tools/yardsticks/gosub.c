/* Fibonacci numbers by recursion, added up at the leaves. */
#include "yardstick.h"

static volatile int repeats = 500, depth = 18;
static int total, checksum;

static void fibonacci(int n) {
    if (n < 2) {
        total += n;
        return;
    }
    fibonacci(n - 1);
    fibonacci(n - 2);
}

static void job(void) {
    int sum = 0;
    for (int round = 1; round <= repeats; round++) {
        total = 0;
        fibonacci(depth);
        sum = (sum * 3 + total + round) % 10007;
    }
    checksum = sum;
}

static void print_result(void) { printf("CHECKSUM %d\n", checksum); }
