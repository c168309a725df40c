/* Heat spreads over a plate whose rows are divided among MPI ranks. Each rank computes its rows on its own device, and
 * swaps the outermost with its neighbours. Any number of ranks prints the same result.
 *
 *     accrun cc -o halo halo.c -lmpi && mpirun -n 4 ./halo 1024 500 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* Rows 1 to `rows` are the rank's own. Rows 0 and rows + 1 are copies of its neighbours'. */
static void swap_halos(double *plate, int rows, int n, int above, int below) {
    double *first = plate + n, *last = plate + (long)rows * n;
#pragma acc update self(first[0:n], last[0:n])
    MPI_Sendrecv(first, n, MPI_DOUBLE, above, 0, last + n, n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(last, n, MPI_DOUBLE, below, 1, plate, n, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc update device(plate[0:n], last[n:n])
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int n = argc > 1 ? atoi(argv[1]) : 512, steps = argc > 2 ? atoi(argv[2]) : 200;
    if (n < ranks) {
        if (rank == 0) fprintf(stderr, "%d ranks need at least as many rows\n", ranks);
        MPI_Finalize();
        return 2;
    }
    int start = (long)n * rank / ranks, rows = (long)n * (rank + 1) / ranks - start;
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;

    long cells = (long)(rows + 2) * n;
    double *old = calloc(cells, sizeof *old), *new = calloc(cells, sizeof *new);
    for (int j = 1; j <= rows; j++)
        for (int i = 1; i < n - 1; i++) old[(long)j * n + i] = ((start + j) * 7 + i * 13) % 100;

    /* Integers add up alike in any order. */
    long heat = 0;
#pragma acc data copyin(old[0:cells], new[0:cells])
    {
        for (int step = 0; step < steps; step++) {
            swap_halos(old, rows, n, above, below);
#pragma acc parallel loop collapse(2) present(old[0:cells], new[0:cells])
            for (long j = 1; j <= rows; j++)
                for (long i = 1; i < n - 1; i++)
                    new[j * n + i] =
                        (old[j * n + i - 1] + old[j * n + i + 1] + old[(j - 1) * n + i] + old[(j + 1) * n + i]) / 4;
            double *swapped = old;
            old = new;
            new = swapped;
        }
#pragma acc parallel loop collapse(2) present(old[0:cells]) reduction(+:heat)
        for (long j = 1; j <= rows; j++)
            for (long i = 0; i < n; i++) heat += (long)(old[j * n + i] * 1000) * (start + j);
    }

    long all;
    MPI_Reduce(&heat, &all, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%d x %d, %d steps: checksum %ld\n", n, n, steps, all);
    free(old);
    free(new);
    MPI_Finalize();
}
