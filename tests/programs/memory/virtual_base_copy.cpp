// A clause names a base class, and the override reads a member beyond it.
// test(separate): warning 0: a clause for all that law points to
#include <cstdio>
struct Law { virtual double at(double x) const = 0; };
struct Linear : Law { double k = 3; double at(double x) const override { return k * x; } };
struct Square : Law { double at(double x) const override { return x * x; } };
static double total(const Law *law, int n) {
    double s = 0;
#pragma acc parallel loop reduction(+:s) copyin(law[0:1])
    for (int i = 0; i < n; i++) s += law->at(i);
    return s;
}
int main() {
    Linear *a = new Linear; Square b;
    printf("%.0f %.0f\n", total(a, 1000), total(&b, 1000));
}
