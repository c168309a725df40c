// A class that manages its own device data, and a vector that has no clause.
// test(separate): warning 0: has no data clause
#include <cstdio>
#include <vector>

class Signal {
    int n;
    double *samples;

public:
    explicit Signal(int n) : n(n), samples(new double[n]) {
#pragma acc enter data copyin(this[0:1]) create(samples[0:n])
    }
    ~Signal() {
#pragma acc exit data delete(samples[0:n], this[0:1])
        delete[] samples;
    }
    void fill(const std::vector<double> &from) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) samples[i] = 2 * from[i];
    }
    double sum() const {
        double total = 0;
#pragma acc parallel loop reduction(+:total) default(present)
        for (int i = 0; i < n; i++) total += samples[i];
        return total;
    }
};

int main() {
    Signal signal(100);
    signal.fill(std::vector<double>(100, 1.5));
    std::printf("%g\n", signal.sum());
}
