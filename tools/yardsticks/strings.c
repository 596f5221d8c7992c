/* Encipher a text letter by letter, rotate it, and start again. */
#include <string.h>

#include "yardstick.h"

static volatile int repeats = 12000;
static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
static int checksum;

static void job(void) {
    char text[256] = "", cipher[256];
    for (int i = 0; i < 4; i++) strcat(text, "PACKMYBOXWITHFIVEDOZENLIQUORJUGS");
    int sum = 0;
    for (int round = 1; round <= repeats; round++) {
        int length = strlen(text);
        for (int i = 0; i < length; i++) {
            int place = strchr(alphabet, text[i]) - alphabet;
            cipher[i] = alphabet[(place * 3 + i + round) % 26];
            sum = (sum * 7 + place) % 10007;
        }
        memcpy(text, cipher + length - 100, 100);
        memcpy(text + 100, cipher, 28);
    }
    checksum = sum;
}

static void print_result(void) { printf("CHECKSUM %d\n", checksum); }
