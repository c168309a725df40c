// Few iterations that each run a long loop in order. Other threads load and compute ahead for them, and the order must not change.
#include <math.h>
#include <stdio.h>
enum { ROWS = 37, STEPS = 1013, BINS = 8 };
static float a[ROWS * STEPS], b[ROWS * STEPS], totals[ROWS];
static double drawn[STEPS][ROWS], counts[BINS][ROWS];
static unsigned hashes[ROWS], running[ROWS][STEPS];

static void show(const char *name, unsigned digest) { printf("%s %u\n", name, digest); }

// The sums are rounded at every step, so any other order gives other bits.
static void sums(int rows, int steps, int along, int across) {
#pragma acc parallel loop
    for (int j = 0; j < rows; j++) {
        float sum = totals[j];
#pragma acc loop seq
        for (int k = 0; k < steps; k++) sum += a[j * across + k * along] - b[k];
        totals[j] = sum;
    }
    unsigned digest = 0;
    for (int j = 0; j < ROWS; j++) digest = 31 * digest + (unsigned)(long)totals[j];
    show("sums", digest);
}

static void scan(int rows, int steps) {
#pragma acc parallel loop
    for (int j = 1; j < rows; j++) {
        unsigned hash = j, last = 0;
        int shift = j % 5;
        for (int k = 3; k < steps; k++) {
            last = (unsigned)b[j * steps + k] >> shift;
            if (last % 3 == 0) continue;
            hash = hash * 33 + last;
            if (hash & 1) running[j][k] = hash + k;
        }
        hashes[j] = hash + last;
    }
    unsigned digest = 0;
    for (int j = 0; j < ROWS; j++)
        for (int k = 0; k < STEPS; k++) digest = 31 * digest + running[j][k] + hashes[j];
    show("scan", digest);
}

// The second loop reads what the first has stored, and counts in places that depend on it.
static void draw_and_count(int rows, int steps) {
    long accepted = 0;
#pragma acc parallel loop reduction(+ : accepted)
    for (int j = 0; j < rows; j++) {
        double x = 1 + j;
        for (int k = 0; k < steps; k++) {
            x = 1229 * x + 7;
            x -= 65536 * (double)(int)(x / 65536);
            drawn[k][j] = x;
        }
        for (int k = 0; k < steps; k++) {
            double root = floor(sqrt(drawn[k][j]));
            if (root < 200) counts[(int)root % BINS][j] += 1.0, accepted += (long)root;
        }
    }
    unsigned digest = accepted;
    for (int i = 0; i < BINS * ROWS; i++) digest = 31 * digest + (unsigned)counts[i / ROWS][i % ROWS];
    show("counts", digest);
}

int main(void) {
    for (int i = 0; i < ROWS * STEPS; i++) a[i] = (i * 7919L % 1009) * (i % 11 == 0 ? 65537.0f : 1), b[i] = i * 31 % 257;
    sums(ROWS, STEPS, 1, STEPS);
    sums(ROWS, STEPS, ROWS, 1);
    sums(5, 240, ROWS, 1);
    sums(ROWS, 0, 1, STEPS);
    scan(ROWS, STEPS);
    draw_and_count(ROWS, STEPS);
    draw_and_count(ROWS - 4, 131);
}
