// Builds neighbour lists, flattens them, and sorts the result.
#include <algorithm>
#include <numeric>
#include <vector>
#include "rounds.h"

static double work() {
    std::vector<std::vector<int>> near(20000);
    for (size_t i = 0; i < near.size(); i++)
        for (size_t k = 0; k < 10 + i % 30; k++) near[i].push_back((i * 7919 + k * 104729) % 1000003);
    std::vector<double> flat;
    for (const auto &list : near) flat.insert(flat.end(), list.begin(), list.end());
    std::sort(flat.begin(), flat.end());
    return std::accumulate(flat.begin(), flat.begin() + 1000, 0.0);
}

int main(int argc, char **argv) { return rounds(work, argv); }
