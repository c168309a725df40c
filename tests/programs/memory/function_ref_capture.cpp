// A lambda captures a local by reference and adds to it in a region that also reads that local. The sum must reach the host.
#include <cstdio>

template <class Body> static void repeat(const int &times, Body body) {
#pragma acc serial
    {
        int n = times;
        for (int i = 0; i < n; i++) body();
    }
}

int main() {
    int total = 5;
    repeat(total, [&] { total += 20; });
    std::printf("%d\n", total);
}
