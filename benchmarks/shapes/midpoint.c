/* The midpoint rule for many oscillators, built from small routines on a struct. The twin has a kernel for each routine. */
#include "../yardstick/bench.h"

typedef struct { int n; double *x, *v; } State;
static State now, half, rate;

static State state(int n) {
    State s = {n, malloc(n * sizeof(double)), malloc(n * sizeof(double))};
#pragma acc enter data create(s.x[0:n], s.v[0:n])
    return s;
}

static void derive(State *d, const State *s) {
#pragma acc parallel loop present(d->x[0:s->n], d->v[0:s->n], s->x[0:s->n], s->v[0:s->n])
    for (int i = 0; i < s->n; i++) d->x[i] = s->v[i], d->v[i] = -s->x[i] * (1 + 0.1 * s->x[i] * s->x[i]);
}

static void advance(State *to, const State *from, const State *d, double dt) {
#pragma acc parallel loop present(to->x[0:d->n], to->v[0:d->n], from->x[0:d->n], from->v[0:d->n], d->x[0:d->n], d->v[0:d->n])
    for (int i = 0; i < d->n; i++) to->x[i] = from->x[i] + dt * d->x[i], to->v[i] = from->v[i] + dt * d->v[i];
}

static void batch(int steps) {
    while (steps--) {
        derive(&rate, &now);
        advance(&half, &now, &rate, 0.0005);
        derive(&rate, &half);
        advance(&now, &now, &rate, 0.001);
    }
}

int main(int argc, char **argv) {
    int n = size_argument(argc, argv, 8000000);
    now = state(n), half = state(n), rate = state(n);
    double *x = now.x, *v = now.v, sum = 0;
#pragma acc parallel loop present(x, v)
    for (int i = 0; i < n; i++) x[i] = noise(i + 1), v[i] = noise(i + 2);
    double ms = ms_per_step(batch, 50);
#pragma acc parallel loop present(x) reduction(+:sum)
    for (int i = 0; i < n; i++) sum += x[i] * (1 + i % 7);
    report("midpoint", ms, sum);
}
