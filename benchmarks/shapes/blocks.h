/* What blocks.c and its twin do for one cell: build a dense system from the cell's state, and solve it. */
enum { M = 8 };

#ifdef __CUDACC__
#define SHORT _Pragma("unroll")
#else
#define SHORT
#pragma acc routine seq
#endif
ANYWHERE static inline void relax(double *x) {
    double a[M][M];
    SHORT for (int i = 0; i < M; i++)
        SHORT for (int j = 0; j < M; j++) a[i][j] = (i == j ? 3 : 0) + 0.1 * x[i] * x[(i + j) % M];
    SHORT for (int i = 0; i < M; i++) x[i] += 1;
    SHORT for (int k = 0; k < M; k++) {
        a[k][k] = 1 / a[k][k];
        SHORT for (int i = k + 1; i < M; i++) {
            double factor = a[i][k] * a[k][k];
            SHORT for (int j = k + 1; j < M; j++) a[i][j] -= factor * a[k][j];
            x[i] -= factor * x[k];
        }
    }
    SHORT for (int i = M - 1; i >= 0; i--) {
        SHORT for (int j = i + 1; j < M; j++) x[i] -= a[i][j] * x[j];
        x[i] *= a[i][i];
    }
}
