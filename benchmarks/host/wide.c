/* Multiplies modulo a prime, and hashes, through 128 bits. */
#include <stdint.h>
#include "rounds.h"

static double work(void) {
    uint64_t power = 1, hash = 0;
    for (int i = 0; i < 3000000; i++) {
        power = (unsigned __int128) power * 6364136223846793005u % 18446744073709551557u;
        unsigned __int128 product = (unsigned __int128) (power ^ hash) * 0x9e3779b97f4a7c15u;
        hash = product ^ product >> 64;
    }
    return hash % 1000003;
}

int main(int argc, char **argv) { return rounds(work, argv); }
