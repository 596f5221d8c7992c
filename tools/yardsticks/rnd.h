/* The machine's random generator. */
#include <stdint.h>

static uint32_t random_state;

static int rnd(int n) {
    uint32_t z = random_state += 0x9E3779B9;
    z = (z ^ z >> 16) * 0x85EBCA6B;
    z = (z ^ z >> 13) * 0xC2B2AE35;
    return (uint64_t)(z ^ z >> 16) * n >> 32;
}
