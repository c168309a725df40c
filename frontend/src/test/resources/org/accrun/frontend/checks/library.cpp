#include "check.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numeric>
#include <tuple>

struct Guard {
    int &count;
    ~Guard() { count++; }
};

template <class T> static T larger(const T &a, const T &b) { return std::max(a, b); }

OUT_OF_LINE std::pair<int, double> split(double x) { return {int(x), x - int(x)}; }

static void checks() {
    std::array<int, 40> values;
    for (int i = 0; i < 40; i++) values.at(i) = i * V(7) % 40;
    std::make_heap(values.begin(), values.end());
    std::sort_heap(values.begin(), values.end());
    assert(values[V(17)] == 17 && std::accumulate(values.begin(), values.end(), 0) == 780);
    assert(*std::lower_bound(values.begin(), values.end(), V(12)) == 12 && larger(V(2.5), 1.0) == 2.5);
    auto [whole, rest] = split(V(3.25));
    assert(whole == 3 && rest == 0.25);
    int destroyed = 0;
    for (int i = 0; i < V(5); i++) {
        Guard guard{destroyed};
        if (i == 1) continue;
        if (i == 3) break;
    }
    assert(destroyed == 4);
    std::complex<double> z(V(3.0), 4);
    assert(std::abs(z) == 5 && z * std::conj(z) == 25.0 && std::abs(z / z - 1.0) < 1e-15 && std::abs(std::exp(std::log(z)) - z) < 1e-14);
    assert(std::isnan(std::sqrt(V(-1.0))) && std::pow(V(2), 10) == 1024 && std::abs(V(-3)) == 3);
}

CHECKS(checks())
