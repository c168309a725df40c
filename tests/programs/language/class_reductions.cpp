// A reduction takes a class apart: its bases, its arrays and its complex members.
#include <array>
#include <complex>

#include "check.h"

struct Counted { long count = 0; };
template <class T> struct Moments : Counted {
    static constexpr int order = 2;
    std::array<T, order> powers{};
    std::complex<T> phase;
    explicit Moments(T start) : phase(start) {}
    void add(T x) { count++, powers[0] += x, powers[1] += x * x, phase += std::complex<T>(0, x); }
};

template <class T> static Moments<T> measure(int n) {
    Moments<T> all(1);
    T samples[n];
    for (int i = 0; i < n; i++) samples[i] = i % 3;
#pragma acc parallel loop reduction(+: all) copyin(samples[0:n])
    for (int i = 0; i < n; i++) all.add(samples[i]);
    return all;
}

int main() {
    auto all = measure<double>(900);
    CHECK(all.count == 900 && all.powers[0] == 900 && all.powers[1] == 1500);
    CHECK(all.phase == std::complex<double>(1, 900));
    double _Complex plain = 1;
#pragma acc parallel loop reduction(+: plain)
    for (int i = 0; i < 900; i++) __real__ plain += 1, __imag__ plain -= 2;
    CHECK(__real__ plain == 901 && __imag__ plain == -1800);
    printf("%d checks\n", checks);
}
