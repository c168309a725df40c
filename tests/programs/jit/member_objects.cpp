// Each member puts itself on the device, and the object around them is never mapped.
// test(separate): warning 0: some members of this are present
#include <cstdio>

struct Field {
    int n = 50;
    double *cell = new double[50]();
    double scale = 1;
    Field() {
#pragma acc enter data copyin(this[0 : 1], cell[0 : n])
    }
};

struct Range { int first, last; };

static double half(double x) { return x / 2; }
static double twice(double x) { return x * 2; }

struct Solver {
    double step = 4;
    Field field;
    double weight[2] = {1, 3};

    void advance(Range range) {
        auto [first, last] = range;
#pragma acc parallel loop
        for (int i = first; i < last; i++) {
            double (*change[])(double) = {half, twice};
            field.cell[i] += change[i % 2](step * field.scale * weight[i % 2]);
        }
#pragma acc update self(field.cell[0 : field.n])
    }
};

int main() {
    Solver solver;
    solver.advance({0, 50});
    solver.step = 8;
    solver.field.scale = 10;
#pragma acc update device(solver.field.scale)
    solver.advance({1, 3});
    std::printf("%g %g %g\n", solver.field.cell[0], solver.field.cell[1], solver.field.cell[2]);
}
