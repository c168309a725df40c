// Typical host code, for the start-up cache: streams, containers, exceptions, and loops hot enough to be compiled.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

template <class T> __attribute__((noinline)) T fill_and_add(int n) {
    std::vector<T> a(n * n), b(n * n);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) a[j * n + i] = T(i % 7) / T(j + 1), b[j * n + i] = T(i ^ j);
    T sum = 0;
    for (int step = 0; step < 20; step++)
        for (int i = 0; i < n * n; i++) sum += std::max(a[i], b[i]) * T(step);
    return sum;
}

// A long double cannot be JVM bytecode, so this is what the Graal compiler is recorded on.
__attribute__((noinline)) unsigned long scramble(const std::vector<double> &values, unsigned long state) {
    for (double value : values) state = state * 0x9e3779b97f4a7c15 + (value > (long double)(state >> 40));
    return state;
}

int main() {
    std::vector<double> samples;
    for (int i = 0; i < 1000000; i++) samples.push_back(std::sqrt(std::rand() / double(RAND_MAX)) + std::sin(i));
    std::sort(samples.begin(), samples.begin() + 20000);
    std::map<std::string, double> sums{{"double", fill_and_add<double>(1500)}, {"float", fill_and_add<float>(1500)}};
    sums["long"] = fill_and_add<long>(1500);
    for (const auto &[name, sum] : sums) std::cout << name << ' ' << sum << ' ' << samples.size() << std::endl;
    char text[40];
    for (int i = 0; i < 5000; i++) std::snprintf(text, sizeof text, "%g", samples[i]), std::sscanf(text, "%lf", &samples[i]);
    std::vector<double> few(samples.begin(), samples.begin() + 100);
    unsigned long state = 1;
    for (std::clock_t start = std::clock(); std::clock() - start < 8 * CLOCKS_PER_SEC;) state = scramble(few, state);
    std::cout << state << std::endl;
    try {
        throw std::runtime_error("caught");
    } catch (const std::exception &e) {
        std::printf("%s %f\n", e.what(), samples[9]);
    }
}
