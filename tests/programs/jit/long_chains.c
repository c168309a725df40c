// Thousands of short launches, each of which needs all that the one before wrote. On cuda they overlap and go as graphs.
#include <stdio.h>
enum { N = 8192, TAPS = 300, STEPS = 3000 };
static unsigned even[N], odd[N];

static void mix(unsigned *restrict to, const unsigned *restrict from, unsigned salt) {
#pragma acc parallel loop present(to[0:N], from[0:N])
    for (int i = 0; i < N; i++) to[i] = 3 * from[i] + from[(i * 2731 + 1) % N] + (from[N - 1 - i] >> 3) + salt;
}

static void add_from(unsigned *a, int first) {
#pragma acc parallel loop present(a[0:N])
    for (int i = first; i < N; i++) a[i] += i;
}

// It takes too long to be started early.
static void churn(unsigned *a) {
#pragma acc parallel loop present(a[0:N])
    for (int i = 0; i < N; i += 64)
        for (int k = 0; k < 100; k++) a[i] = a[i] * a[i] + a[i] / 3 + k;
}

// The host changes the weights again while launches that need the old ones are still waiting.
static void weigh(unsigned *a, int step) {
    unsigned weights[TAPS];
    for (int k = 0; k < TAPS; k++) weights[k] = step * 7 + k;
#pragma acc parallel loop present(a[0:N]) copyin(weights)
    for (int i = 0; i < N; i++) a[i] ^= weights[i % TAPS];
}

static void show(const char *name) {
    unsigned digest = 0;
#pragma acc parallel loop present(even) reduction(+ : digest)
    for (int i = 0; i < N; i++) digest += even[i] * (2 * i + 1);
    printf("%s %u\n", name, digest);
}

int main(void) {
    for (int i = 0; i < N; i++) even[i] = i * 7919;
#pragma acc data copyin(even) create(odd)
    {
        for (int step = 0; step < STEPS; step++) mix(odd, even, 1), mix(even, odd, 2);
        show("alike");
        for (int step = 0; step < STEPS; step++) mix(odd, even, step), add_from(odd, step), churn(odd), mix(even, odd, 0);
        show("moving");
        for (int step = 0; step < STEPS; step++) mix(odd, even, 0), weigh(odd, step), mix(even, odd, step);
        show("weighed");
    }
}
