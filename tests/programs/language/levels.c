// What runs once for each gang, once for each worker and once for each iteration, and what each of them has to itself.
// test: devices opencl multicore cuda tornado
// test: sequential 94
#include "check.h"

enum { G = 5, W = 7, V = 70 };

#pragma acc routine vector
static int row_sum(const int *row) {
    int sum = 0;
#pragma acc loop vector reduction(+: sum)
    for (int i = 0; i < V; i++) sum += row[i];
    return sum;
}

#pragma acc routine gang
static void number(int *all) {
#pragma acc loop gang worker vector
    for (int i = 0; i < G * W * V; i++) all[i] += i % 11;
}

int main(void) {
    static int cube[G][W][V];
    int gangs = 0, counted = 100, iterations = 0, own = 3;
#pragma acc parallel num_gangs(G) num_workers(2) vector_length(32) copy(gangs, iterations, cube) reduction(+: counted)
    {
#pragma acc atomic
        gangs++;
        own++;
        counted += own;
#pragma acc loop worker
        for (int k = 0; k < W; k++) {
#pragma acc atomic
            iterations++;
        }
        number(&cube[0][0][0]);
    }
    CHECK(gangs == G && iterations == G * W && counted == 100 + 4 * G && own == 3 && cube[G - 1][W - 1][V - 1] == 7);

    int planes[G], reversed[G][W], scratch[W], tickets = 0, total = 0, expected = 0;
#pragma acc parallel loop gang private(scratch) reduction(+: total) copyin(cube) copyout(planes, reversed) copy(tickets)
    for (int g = 0; g < G; g++) {
        int plane = g;
#pragma acc loop worker reduction(+: plane)
        for (int w = 0; w < W; w++) {
#pragma acc cache(cube[g][w][0:V])
            scratch[w] = row_sum(cube[g][w]);
            plane += scratch[w];
#pragma acc atomic
            tickets++;
        }
#pragma acc loop vector
        for (int w = 0; w < W; w++) reversed[g][w] = scratch[W - 1 - w] - plane;
        planes[g] = plane;
        total += plane;
    }
    for (int i = 0; i < G * W * V; i++) expected += i % 11;
    CHECK(tickets == G * W && total == expected + 10 && reversed[2][1] == row_sum(cube[2][W - 2]) - planes[2]);

    int visits[G][W] = {{0}}, blocks = 0, cells = 0;
#pragma acc parallel num_gangs(2, 3, 2) copy(visits, blocks, cells)
    {
#pragma acc atomic
        blocks++;
#pragma acc loop gang(dim: 3)
        for (int g = 0; g < G; g++)
#pragma acc loop gang(dim: 2)
            for (int w = 0; w < W; w++) {
#pragma acc atomic
                visits[g][w]++;
#pragma acc loop gang(dim: 1) vector
                for (int i = V; i > 0; i -= 3) {
#pragma acc atomic
                    cells++;
                }
            }
    }
    CHECK(blocks == 12 && visits[0][0] == 2 && visits[G - 1][W - 1] == 2 && cells == G * W * 24);

    // An array that is private to the gang is reduced by its workers. The few tries at one counter stay in one thread.
    int thirds[3], firsts[G], tries[G] = {0};
#pragma acc parallel copyout(firsts) copy(tries)
    {
#pragma acc loop gang private(thirds)
        for (int g = 0; g < G; g++) {
            for (int k = 0; k < 3; k++) thirds[k] = g;
#pragma acc loop worker reduction(+: thirds)
            for (int i = 0; i < V; i++) thirds[i % 3] += 2;
            firsts[g] = thirds[0] - thirds[g % 3] + g;
        }
#pragma acc loop
        for (int g = 0; g < G; g++)
#pragma acc loop
            for (int w = 0; w < W; w++) {
#pragma acc atomic
                tries[g] += w;
            }
    }
    CHECK(firsts[3] == 3 && firsts[4] == 6 && tries[2] == 21);

    long weighted = 0;
    int before[G], after[G];
#pragma acc parallel loop collapse(force: 2) reduction(+: weighted) copyout(before, after)
    for (int g = 0; g < G; g++) {
        int weight = before[g] = g + 1;
        for (int i = 0; i < V; i++) weighted += weight;
        after[g] = -weight;
    }
    CHECK(weighted == 15 * V && before[4] == 5 && after[4] == -5);
    printf("%d checks\n", checks);
}
