/* The samples above a limit are gathered into a list, whose places an atomic counter hands out. */
#include "../yardstick/bench.h"

static int n, count;
static float *samples, *kept;

static void batch(int steps) {
    while (steps--) {
        int next = 0;
#pragma acc parallel loop present(samples, kept) copy(next)
        for (int i = 0; i < n; i++)
            if (samples[i] > 0.95f) {
                int place;
#pragma acc atomic capture
                place = next++;
                kept[place] = samples[i];
            }
        count = next;
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 1 << 25);
    samples = malloc(sizeof *samples * n), kept = malloc(sizeof *kept * n);
    double ms, sum = 0;
#pragma acc data create(samples[0:n], kept[0:n])
    {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) samples[i] = noise(i + 1);
        ms = ms_per_step(batch, 10);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < count; i++) sum += kept[i];
    }
    report("sieve", ms, sum);
}
