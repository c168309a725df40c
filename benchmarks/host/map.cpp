// Counts keys in an ordered map, and walks it.
#include <map>
#include "rounds.h"

static double work() {
    std::map<int, long> counts;
    for (unsigned i = 0, key = 1; i < 200000; i++) counts[(key = key * 1664525 + 1013904223) >> 17] += i;
    double sum = 0;
    for (const auto &[key, count] : counts) sum += key % 7 * count;
    return sum;
}

int main(int argc, char **argv) { return rounds(work, argv); }
