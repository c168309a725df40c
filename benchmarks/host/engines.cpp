// Draws from <random>.
#include <random>
#include "rounds.h"

static double work() {
    std::mt19937 engine(7);
    std::normal_distribution<double> normal;
    std::uniform_int_distribution<int> die(1, 6);
    double sum = 0;
    for (int i = 0; i < 500000; i++) sum += normal(engine) * die(engine);
    return sum;
}

int main(int argc, char **argv) { return rounds(work, argv); }
