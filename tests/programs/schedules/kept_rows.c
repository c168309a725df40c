// Several vector loops over one row, which a lane keeps in registers only where no other lane's stores can reach it.
#include <stdio.h>
enum { SIZE = 60000 };
static float in[SIZE], out[SIZE], gain[SIZE];

#define ROWS(name)                                                                                  \
    static void name(int rows, int n, float *to) {                                                  \
        _Pragma("acc parallel loop gang copy(to[0:SIZE])") for (int r = 0; r < rows; r++) {         \
            float most = 0, total = 0;                                                              \
            _Pragma("acc loop vector reduction(max:most)") for (int c = 0; c < n; c++)              \
                most = in[r * n + c] > most ? in[r * n + c] : most;                                 \
            _Pragma("acc loop vector reduction(+:total)") for (int c = 0; c < n; c++) {             \
                to[r * n + c] = most - in[r * n + c];                                               \
                total += to[r * n + c];                                                             \
            }                                                                                       \
            _Pragma("acc loop vector") for (int c = 0; c < n; c++) to[r * n + c] += total * gain[c]; \
        }                                                                                           \
        show();                                                                                     \
    }

static void show(void) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++) sum += (out[i] + 3 * in[i]) * (1 + i % 7);
    printf("%.0f\n", sum);
}

ROWS(whole)
ROWS(ragged)
ROWS(odd)
ROWS(narrow)
ROWS(in_place)

static void crossing(int rows, int n) {
#pragma acc parallel loop gang
    for (int r = 0; r < rows; r++) {
        float sum = 0;
#pragma acc loop vector
        for (int c = 0; c < n; c++) out[r * n + c] = in[r * n + c] + 1;
#pragma acc loop vector reduction(+ : sum)
        for (int c = 0; c < n; c++) sum += out[r * n + n - 1 - c] * (c % 3);
#pragma acc loop vector
        for (int c = 0; c < n; c++) out[r * n + c] += sum;
        out[r * n + 5] = 0;
#pragma acc loop vector
        for (int c = 0; c < n; c++) out[r * n + c] *= 2;
#pragma acc loop vector
        for (int c = 1; c < n; c++) out[r * n + c] += in[r * n + c - 1];
    }
    show();
}

int main(void) {
    for (int i = 0; i < SIZE; i++) in[i] = i * 7 % 13 + i / 999, gain[i] = i % 3;
    whole(13, 4096, out), whole(11, 5001, out), whole(300, 7, out);
    ragged(59, 1000, out), odd(70, 777, out), narrow(901, 64, out);
    crossing(50, 1024), crossing(51, 100);
    in_place(30, 512, in);
}
