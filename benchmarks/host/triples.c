/* Passes a struct of three floats by value. */
#include "rounds.h"

typedef struct { float x, y, z; } Triple;

__attribute__((noinline)) Triple cross(Triple a, Triple b) {
    return (Triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double work(void) {
    double sum = 0;
    for (int i = 0; i < 5000000; i++) sum += cross((Triple){i % 3, 1, i % 5}, (Triple){2, i % 7, 1}).y;
    return sum;
}

int main(int argc, char **argv) { return rounds(work, argv); }
