// OpenMP's parallel loops and teams.
// test: env OMP_NUM_THREADS=3

#include <omp.h>
#include <stdio.h>

#define N 100
#define SHARE(list) shared(list)

int main(void) {
    double start = omp_get_wtime();
    int a[N], grid[4][N], i, j, square, last = 0, step = 3;
    long sum = 0;

#pragma omp parallel for default(none) SHARE(a) private(square) firstprivate(step) schedule(static, 4) num_threads(N)
    for (i = 0; i < N; i++) {
        square = i * i;
        a[i] = square + step;
    }
#pragma omp parallel for simd collapse(2) reduction(+: sum) lastprivate(last, j) if(N > 10)
    for (j = 0; j < 4; j++)
        for (i = 0; i < N; i++) {
            last = grid[j][i] = a[i] + j;
            if (i % 2) continue;
            sum += last;
        }
    printf("%ld %d %d %d\n", sum, last, j, grid[1][2]);

    int hits = 0;
#pragma omp parallel
    {
#pragma omp for nowait
        for (i = 0; i < N; i++) {
#pragma omp atomic seq_cst
            hits += a[i] % 2;
        }
    }
    printf("%d\n", hits);

    int best = 0;
#pragma omp parallel for
    for (i = 0; i < N; i++) {
#pragma omp critical(best)
        if (a[i] > best) best = a[i];
    }

    square = 1;
#pragma omp parallel private(square) firstprivate(step)
    {
        square = step *= 2;
#pragma omp barrier
#pragma omp single
        best += square;
    }
    printf("%d %d %d %d\n", best, square, step, omp_get_wtime() >= start);
    return 0;
}
