// Sorts records by a key.
#include <algorithm>
#include <vector>
#include "rounds.h"

struct Particle { double key; int id; };

static double work() {
    std::vector<Particle> particles(300000);
    unsigned state = 1;
    for (size_t i = 0; i < particles.size(); i++) particles[i] = {(state = state * 1664525 + 1013904223) / 7.0, (int) i};
    std::sort(particles.begin(), particles.end(), [](const Particle &a, const Particle &b) { return a.key < b.key; });
    return particles[1000].id + particles.back().key;
}

int main(int argc, char **argv) { return rounds(work, argv); }
