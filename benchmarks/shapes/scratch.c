/* Private arrays: each column of air is swept through one whose size is known at the launch, and each row through one of its gang. */
#include "../yardstick/bench.h"

static int columns, levels = 96, width = 2048;
static float *air, *heat;

static void batch(int steps) {
    int rows = columns / width * levels;
    float flux[levels], row[width];
    while (steps--) {
#pragma acc parallel loop private(flux) present(air[0:levels * columns], heat[0:levels * columns])
        for (int c = 0; c < columns; c++) {
            float down = 1, up = 0;
            for (int k = 0; k < levels; k++) flux[k] = down = 0.9f * down + 0.1f * air[k * columns + c];
            for (int k = levels - 1; k >= 0; k--) heat[k * columns + c] = up = 0.5f * (up + flux[k]);
        }
#pragma acc parallel loop gang private(row) present(air[0:levels * columns], heat[0:levels * columns])
        for (int r = 0; r < rows; r++) {
#pragma acc loop vector
            for (int i = 0; i < width; i++) row[i] = heat[r * width + i] * heat[r * width + i];
#pragma acc loop vector
            for (int i = 0; i < width; i++) air[r * width + i] = 0.25f + 0.5f * row[width - 1 - i] + 0.125f * row[i / 2];
        }
    }
}

int main(int argc, char **argv) {
    columns = size_argument(argc, argv, 1 << 19);
    int size = levels * columns;
    air = malloc(size * sizeof *air), heat = malloc(size * sizeof *heat);
    double ms, sum = 0;
#pragma acc data create(air[0:size], heat[0:size])
    {
#pragma acc parallel loop
        for (int i = 0; i < size; i++) air[i] = noise(i);
        ms = ms_per_step(batch, 20);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < size; i++) sum += (double)air[i] * (1 + i % 7);
    }
    report("scratch", ms, sum);
}
