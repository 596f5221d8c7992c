/* The frame of each yardstick: it prints the job's result, then `seconds: S` for one run.
 *
 * A job reads its sizes or its seed from volatile variables, so that the compiler can neither
 * work out the answer nor carry it from one run to the next.
 */
#include <stdio.h>
#include <time.h>

static void job(void);
static void print_result(void);

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(void) {
    void (*volatile run)(void) = job;
    run(); /* to warm the caches */
    int runs = 0;
    double began = now(), seconds;
    do {
        run();
        runs++;
    } while ((seconds = now() - began) < 0.02);
    print_result();
    printf("seconds: %.9f\n", seconds / runs);
}
