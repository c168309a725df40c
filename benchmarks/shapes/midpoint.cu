#include "../yardstick/bench.cuh"

struct State { double2 *x, *v; };
static int n = 8000000;
static State now, half, rate;

__global__ void derive(State d, State s, int pairs) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pairs) return;
    double2 x = s.x[i], v = s.v[i];
    d.x[i] = v, d.v[i] = {-x.x * (1 + 0.1 * x.x * x.x), -x.y * (1 + 0.1 * x.y * x.y)};
}

__global__ void advance(State to, State from, State d, double dt, int pairs) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pairs) return;
    double2 x = from.x[i], v = from.v[i], dx = d.x[i], dv = d.v[i];
    to.x[i] = {x.x + dt * dx.x, x.y + dt * dx.y}, to.v[i] = {v.x + dt * dv.x, v.y + dt * dv.y};
}

static void batch(int steps) {
    int groups = blocks(n / 2, 256);
    while (steps--) {
        derive<<<groups, 256>>>(rate, now, n / 2);
        advance<<<groups, 256>>>(half, now, rate, 0.0005, n / 2);
        derive<<<groups, 256>>>(rate, half, n / 2);
        advance<<<groups, 256>>>(now, now, rate, 0.001, n / 2);
    }
    finish();
}

static State state() { return {(double2 *)noisy<double>(n, 1), (double2 *)noisy<double>(n, 2)}; }

int main() {
    now = state(), half = state(), rate = state();
    double ms = ms_per_step(batch, 50);
    report("midpoint", ms, checksum((double *)now.x, n));
}
