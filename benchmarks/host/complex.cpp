// Iterates z = z * z + c in std::complex<float>.
#include <complex>
#include "rounds.h"

static double work() {
    long steps = 0;
    for (int j = 0; j < 400; j++)
        for (int i = 0; i < 400; i++) {
            std::complex<float> c(i / 160.0f - 2, j / 200.0f - 1), z;
            for (int k = 0; k < 100 && std::norm(z) < 4; k++, steps++) z = z * z + c;
        }
    return steps;
}

int main(int argc, char **argv) { return rounds(work, argv); }
