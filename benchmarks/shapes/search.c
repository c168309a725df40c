/* Breadth-first search of a random graph, level by level until a flag stays clear. */
#include "../yardstick/bench.h"

static int n, *first, *edges, *level;

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop present(level[0:n])
        for (int v = 0; v < n; v++) level[v] = v == 0 ? 0 : -1;
        for (int depth = 0, more = 1; more; depth++) {
            more = 0;
#pragma acc parallel loop present(first[0:n + 1], edges[0:6 * n], level[0:n]) copy(more)
            for (int v = 0; v < n; v++)
                if (level[v] == depth)
                    for (int e = first[v]; e < first[v + 1]; e++)
                        if (level[edges[e]] < 0) {
                            level[edges[e]] = depth + 1;
                            more = 1;
                        }
        }
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 4000000);
    first = malloc((n + 1) * sizeof *first), edges = malloc(6 * n * sizeof *edges), level = malloc(n * sizeof *level);
    double ms, sum = 0;
#pragma acc data create(first[0:n + 1], edges[0:6 * n], level[0:n])
    {
#pragma acc parallel loop
        for (int v = 0; v <= n; v++) first[v] = 6 * v - (v ? (int)(5 * noise(v)) : 0);
#pragma acc parallel loop
        for (int e = 0; e < 6 * n; e++) edges[e] = (int)(n * (double)noise(e + 1));
        ms = ms_per_step(batch, 10);
#pragma acc parallel loop reduction(+:sum)
        for (int v = 0; v < n; v++) sum += level[v] * (1 + v % 7);
    }
    report("search", ms, sum);
}
