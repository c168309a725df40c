// Directives in member functions, templates, lambdas and namespaces.
#include <array>
#include <complex>
#include <cstdio>
#include <openacc.h>
#include <stdexcept>
#include <vector>

namespace physics {
double gravity = 10;
#pragma acc declare copyin(gravity)

#pragma acc routine seq bind(on_device)
auto anywhere = [](int x) { return x + 1; };
int on_device(int x) { return x + 100; }
} // namespace physics

template <class T, int Rank> class Grid {
public:
    explicit Grid(int side) : side(side), cell(new T[side * side]()) {
#pragma acc enter data copyin(this[0:1])
#pragma acc enter data copyin(cell[0:side * side])
    }
    ~Grid() {
#pragma acc exit data delete(this->cell[0:side * side], this)
        delete[] cell;
    }
    void fill(const T &value) {
        T scaled;
#pragma acc parallel loop collapse(Rank) private(scaled) present(this[0:1])
        for (int j = 0; j < side; j++)
            for (int i = 0; i < side; i++) {
                scaled = value * T(j);
                at(j, i) = scaled + T(i);
            }
    }
    T sum() const {
        T total = 0;
#pragma acc parallel loop reduction(+: total) present(cell[0:side * side])
        for (int i = 0; i < side * side; i++) total += cell[i];
        return total;
    }
    bool isMapped() {
        void *device = acc_deviceptr(cell);
#pragma acc host_data use_device(cell)
        return cell == device;
    }

private:
#pragma acc routine seq
    T &at(int j, int i) { return cell[j * side + i]; }
    int side;
    T *cell;
};

static void scale(double (&values)[4], double &total) {
#pragma acc parallel loop copy(values) reduction(+: total)
    for (int i = 0; i < 4; i++) total += values[i] *= physics::gravity;
}

int main() {
    Grid<int, 2> whole(5);
    whole.fill(3);
    Grid<std::complex<double>, 2> waves(4);
    waves.fill({1, 2});
    std::complex<double> wave = waves.sum();
    std::printf("%d %g %g %d\n", whole.sum(), wave.real(), wave.imag(), whole.isMapped());

    double values[4] = {1, 2, 3, 4}, total = 0;
    scale(values, total);
    std::printf("references %g %g\n", values[3], total);

    std::vector<float> v(8, 1);
    std::array<float, 8> w{};
    auto add = [&](auto amount) {
        float *p = v.data();
#pragma acc parallel loop copy(v.data()[0:v.size()], w[0:8])
        for (int i = 0; i < 8; i++) w[i] = p[i] += amount;
    };
    add(2);
    try {
#pragma acc data copy(values)
        {
#pragma acc serial
            values[0] = -1;
            throw std::runtime_error("leaves the data region");
        }
    } catch (const std::exception &) {
        std::printf("lambda %g %g, exception %g\n", v[7], w[0], values[0]);
    }

    int bound = 0;
#pragma acc serial copy(bound)
    bound = physics::anywhere(1);
    std::printf("bind %d\n", bound == (acc_get_device_type() == acc_device_host ? 2 : 101));
}
