/* Count the primes up to 8000, again and again. */
#include "yardstick.h"

enum { LIMIT = 8000 };

static volatile int repeats = 250;
static int is_prime[LIMIT + 1], checksum;

static void job(void) {
    int sum = 0;
    for (int round = 1; round <= repeats; round++) {
        for (int i = 2; i <= LIMIT; i++) is_prime[i] = 1;
        int count = 0;
        for (int i = 2; i <= LIMIT; i++) {
            if (!is_prime[i]) continue;
            count++;
            for (int j = i * i; j <= LIMIT; j += i) is_prime[j] = 0;
        }
        sum = (sum * 3 + count + round) % 10007;
    }
    checksum = sum;
}

static void print_result(void) { printf("CHECKSUM %d\n", checksum); }
