// The warning names `law`, which the region uses, and not the member of a derived class that it reads.
// test(separate): warning 0: law has no data clause
#include <cstdio>
struct Law { virtual double at(double x) const = 0; virtual ~Law() {} };
struct Linear : Law { double k; Linear(double k) : k(k) {} double at(double x) const override { return k * x; } };
struct Square : Law { double at(double x) const override { return x * x; } };

static double total(const Law *law, int n) {
    double s = 0;
#pragma acc parallel loop reduction(+:s)
    for (int i = 0; i < n; i++) s += law->at(i);
    return s;
}

int main() {
    Law *a = new Linear(3), *b = new Square;
    printf("%.0f %.0f\n", total(a, 1000), total(b, 1000));
}
