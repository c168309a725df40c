// Each place that a reduced array can get: variables, a copy for each thread, copies taken in turns, atomics, and main memory.
#include <math.h>
#include <stdio.h>
enum { N = 70001 };
static int key[N];
static float value[N];

static void show(const char *name, const double *a, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * (1 + i % 7);
    printf("%s %.1f\n", name, sum);
}

static void in_variables(int n) {
    struct { long count; double moments[3]; int odd; } all = {1, {2, 3, 4}, 5};
    double most[4] = {0, 0, 0, 99};
#pragma acc parallel loop reduction(+ : all) reduction(max : most)
    for (int i = 0; i < n; i++) {
        double power = 1;
        for (int k = 0; k < 3; k++) all.moments[k] += power *= value[i];
        all.count++, all.odd += key[i] & 1;
        if (value[i] > most[1]) most[1] = value[i];
    }
    printf("%ld %d\n", all.count, all.odd);
    show("moments", all.moments, 3), show("most", most, 4);
}

static void own_copies(int n) {
    double sums[8] = {1}, most[5] = {0};
#pragma acc parallel loop reduction(+ : sums)
    for (int i = 0; i < n; i++) sums[key[i] / 64 % 8] -= value[i], sums[3] += 2;
#pragma acc parallel loop reduction(max : most)
    for (int i = 0; i < n; i++)
        if (i % 999 > most[key[i] % 5]) most[key[i] % 5] = i % 999;
    show("own", sums, 8), show("own most", most, 5);
}

static void in_turns(int n) {
    double sums[36 * 4] = {7}, most[100] = {0};
#pragma acc parallel loop reduction(+ : sums)
    for (int i = 0; i < n; i++) {
        int row = key[i] % 36;
        for (int k = 0; k < 3; k++) sums[row * 4 + k] += value[i] * k;
        if (i % 3) sums[key[i] % 7] += 1;
    }
#pragma acc parallel loop reduction(max : most)
    for (int i = 0; i < n; i++) most[key[i] % 100] = fmax(most[key[i] % 100], i % 997);
    show("turns", sums, 36 * 4), show("turns most", most, 100);
}

static void atomically(int n, int bins) {
    static double wide[9000];
    double *some = wide + 5;
    struct { int count[300]; long sum[300]; } both = {{0}, {0}};
#pragma acc parallel loop reduction(+ : both)
    for (int i = 0; i < n; i++) both.count[key[i] % 300]++, both.sum[key[i] / 3 % 300] += i;
#pragma acc parallel loop reduction(+ : wide)
    for (int i = 0; i < n; i++) wide[key[i]] += value[i];
#pragma acc parallel loop reduction(+ : some[2 : bins])
    for (int i = 0; i < n; i++)
        for (int k = 0; k < key[i] % 4; k++) some[2 + (key[i] + k) % bins] += value[i];
    printf("%d %d %ld %ld\n", both.count[0], both.count[299], both.sum[1], both.sum[298]);
    show("atomics", wide, 9000);
}

static void in_main_memory(int n) {
    double most[300] = {0};
#pragma acc parallel loop reduction(max : most)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++) {
            double *own = &most[key[i] % 100 * 3 + k];
            if (i % 991 * k > *own) *own = i % 991 * k;
        }
    show("main memory", most, 300);
}

static void with_lanes(int rows) {
    double sums[50] = {0};
#pragma acc parallel loop reduction(+ : sums)
    for (int r = 0; r < rows; r++) {
        float sum = 0;
#pragma acc loop reduction(+ : sum)
        for (int i = 0; i < 256; i++) sum += value[r * 256 + i];
        sums[key[r] % 50] += sum;
    }
    show("lanes", sums, 50);
}

int main(void) {
    for (int i = 0; i < N; i++) key[i] = i / 3 * 37 % 9000, value[i] = i * 7 % 11;
    for (int n = N; n > 0; n -= 69000) {
        in_variables(n), own_copies(n), in_turns(n), atomically(n, n % 5000 + 9), in_main_memory(n), with_lanes(n / 256);
    }
}
