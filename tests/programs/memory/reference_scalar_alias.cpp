// The step is a reference to the very variable that the region updates through a pointer. The update must reach the host.
#include <cstdio>

static void add(int *total, const int &step) {
#pragma acc serial copy(total[0:1])
    total[0] += step;
}

int main() {
    int value = 10;
    add(&value, value);
    std::printf("%d\n", value);
}
