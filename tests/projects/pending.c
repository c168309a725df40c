/* A field receives its edge while kernels run, and stays on the device between exchanges. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 200000, KERNELS = 10 };

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double *field = calloc(N, sizeof *field), sum = 0;
    for (int step = 0; step < 4; step++) {
        for (int k = 0; k < KERNELS; k++) {
#pragma acc parallel loop copy(field[0:N])
            for (int i = 2; i < N - 1; i++) field[i] += field[0] + field[1] + field[N - 1] + 1;
        }
        MPI_Request early, late[2];
        double edge = step + rank;
        MPI_Irecv(&field[0], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &early);
        MPI_Irecv(&field[1], 1, MPI_DOUBLE, 1 - rank, 1, MPI_COMM_WORLD, &late[0]);
        MPI_Irecv(&field[N - 1], 1, MPI_DOUBLE, 1 - rank, 2, MPI_COMM_WORLD, &late[1]);
        MPI_Send(&edge, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
        MPI_Wait(&early, MPI_STATUS_IGNORE);
#pragma acc parallel loop copy(field[0:N])
        for (int i = 2; i < N - 1; i++) field[i] += field[0];
        MPI_Barrier(MPI_COMM_WORLD);
        for (int tag = 1; tag <= 2; tag++) MPI_Send(&edge, 1, MPI_DOUBLE, 1 - rank, tag, MPI_COMM_WORLD);
        MPI_Waitall(2, late, MPI_STATUSES_IGNORE);
    }
    for (int i = 0; i < N; i++) sum += field[i];
    if (rank == 0) printf("%.0f\n", sum);
    MPI_Finalize();
}
