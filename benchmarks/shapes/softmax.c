/* Layer norm and then softmax: a gang for each row, with several vector loops and reductions over it. */
#include "../yardstick/bench.h"
#include <math.h>

static int rows, columns = 4096;
static float *in, *normal, *out, *gain;

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop gang present(in[0:rows * columns], normal[0:rows * columns], gain[0:columns])
        for (int r = 0; r < rows; r++) {
            const float *x = in + (long)r * columns;
            float mean = 0, variance = 0;
#pragma acc loop vector reduction(+:mean)
            for (int c = 0; c < columns; c++) mean += x[c];
            mean /= columns;
#pragma acc loop vector reduction(+:variance)
            for (int c = 0; c < columns; c++) variance += (x[c] - mean) * (x[c] - mean);
            float scale = 1 / sqrtf(variance / columns + 1e-5f);
#pragma acc loop vector
            for (int c = 0; c < columns; c++) normal[(long)r * columns + c] = (x[c] - mean) * scale * gain[c];
        }
#pragma acc parallel loop gang present(normal[0:rows * columns], out[0:rows * columns])
        for (int r = 0; r < rows; r++) {
            float most = -1e30f, total = 0;
#pragma acc loop vector reduction(max:most)
            for (int c = 0; c < columns; c++) most = fmaxf(most, normal[r * columns + c]);
#pragma acc loop vector reduction(+:total)
            for (int c = 0; c < columns; c++) {
                out[r * columns + c] = expf(normal[r * columns + c] - most);
                total += out[r * columns + c];
            }
#pragma acc loop vector
            for (int c = 0; c < columns; c++) out[r * columns + c] /= total;
        }
    }
}

int main(int argc, char **argv) {
    rows = size_argument(argc, argv, 16384);
    int size = rows * columns;
    in = malloc(size * sizeof *in), normal = malloc(size * sizeof *normal), out = malloc(size * sizeof *out);
    gain = malloc(columns * sizeof *gain);
    for (int c = 0; c < columns; c++) gain[c] = noise(c + 7);
    double ms, sum = 0;
#pragma acc data create(in[0:size], normal[0:size], out[0:size]) copyin(gain[0:columns])
    {
#pragma acc parallel loop
        for (int i = 0; i < size; i++) in[i] = noise(i);
        ms = ms_per_step(batch, 20);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < size; i++) sum += (double)out[i] * out[i] * (1 + i % 7);
    }
    report("softmax", ms, sum);
}
