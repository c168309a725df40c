// Multigrid solvers use `restrict` as a name.
#include <cstdio>

static int restrict (int fine) { return fine / 2; }

int main() {
    int coarse = 3 * restrict (8);
    std::printf("** restrict gives %d\n", coarse);
}
