// Every data clause, in programs that give one answer whether or not the device has its own memory.
// test: warning 89: other compilers need grid[0:2]
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

#define N 12
#define PRAGMA(text) _Pragma(#text)
#define max(a, b) ((a) > (b) ? (a) : (b))

struct field {
    int count;
    double *cell;
    int fixed[4];
};

extern int unsized[];

static int evaluations;
static int counted(int value) {
    evaluations++;
    return value;
}

static void show(const char *label, const double *a, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i];
    printf("%s %g\n", label, sum);
}

static void spellings(double *a, double *b) {
    double scratch[N];
#pragma acc data pcopyin(a[:N]), present_or_copyout(b[0:N]), pcreate(scratch)
    {
#pragma acc parallel loop present(a[0:N], scratch[:])
        for (int i = 0; i < N; i++) scratch[i] = 2 * a[i];
        PRAGMA(acc parallel loop default(present))
        for (int i = 0; i < N; i++) b[i] = scratch[i] + 1;
    }
    show("spellings", b, N);
}

static void modifiers(double *a, double *b) {
#pragma acc parallel loop copyin(readonly: a[0:N]) \
                          copyout(b[2:N > 4 ? 4 : N])
    for (int i = 2; i < 6; i++) b[i] = a[i];
    show("part", b + 2, 4);
#pragma acc data copy(b[0:N])
    {
        for (int i = 0; i < N; i++) b[i] = 5;
#pragma acc parallel loop copy(always: b[0:N])
        for (int i = 0; i < N; i++) b[i] += 1;
        show("always", b, N);
    }
}

static void members(double *a) {
    struct field fields[2] = {{0, NULL, {0}}, {N, a, {1, 2, 3, 4}}}, *f = &fields[1];
#pragma acc enter data copyin(fields[1])
#pragma acc enter data copyin(f->cell[0:f->count])
#pragma acc parallel loop present(f[0:1])
    for (int i = 0; i < N; i++) f->cell[i] += f->fixed[i % 4];
#pragma acc exit data copyout(fields[1].cell[0:N])
#pragma acc exit data delete(f[0:1])
    show("members", a, N);

#pragma acc data copy(a[0:N]) copyin(f[0:1])
    {
#pragma acc enter data attach(f->cell)
#pragma acc parallel loop
        for (int i = 0; i < N; i++) f->cell[i] = i;
#pragma acc exit data detach(f->cell)
    }
    show("attach", a, N);
}

static void rows(int n) {
    double *row[3], **m = row, grid[3][n];
    for (int j = 0; j < 3; j++) row[j] = calloc(n, sizeof(double));
#pragma acc parallel loop collapse(2) copy(m[0:3][0:n]) copyout(grid[0:3][:])
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < n; i++) grid[j][i] = m[j][i] += j * i;
    show("pointers to rows", row[2], n);
    show("variable length", grid[1], n);
    for (int j = 0; j < 3; j++) free(row[j]);
}

static void declared_extent(int n, double grid[2][n]) {
#pragma acc kernels copy(grid)
    for (int i = 0; i < n; i++) grid[1][i] = grid[0][i] = i;
}

static int leaves_early(double *b) {
    for (int round = 0;; round++) {
#pragma acc data copy(b[0:N])
        {
#pragma acc kernels
            for (int i = 0; i < N; i++) b[i] = round;
            if (round == 0) continue;
            return round;
        }
    }
}

static void device_pointers(double *a, double *b) {
    double *d = acc_malloc(N * sizeof *d), scalar = 3;
    struct field f = {N, a, {0}};
#pragma acc data copyin(a[0:N], scalar)
    {
#pragma acc host_data use_device(a)
        acc_memcpy_device(d, a, N * sizeof *d);
#pragma acc host_data use_device(f.cell, scalar) if_present
        {
            acc_memcpy_device(d, f.cell + 5, sizeof *d);
            acc_memcpy_device(d + 1, &scalar, sizeof *d);
        }
        double *host = a;
#pragma acc host_data use_device(a) if(0)
        printf("host_data if %d\n", a == host);
    }
#pragma acc parallel loop deviceptr(d) copyout(b[0:N])
    for (int i = 0; i < N; i++) b[i] = d[i];
    show("deviceptr", b, N);
    acc_free(d);
}

int main(void) {
    double *a = malloc(N * sizeof *a), *b = malloc(N * sizeof *b);
    for (int i = 0; i < N; i++) a[i] = i;
    spellings(a, b);
    modifiers(a, b);
    members(a);
    rows(5);
    declared_extent(6, (double (*)[6]) b);
    show("array parameter", b, N);
    show("return", b, N * leaves_early(b));
    device_pointers(a, b);

    register int top = 0;
#pragma acc parallel loop copyin(unsized[counted(0):counted(3)]) reduction(max: top) if(counted(1)) async(counted(1))
    for (int i = 0; i < 3; i++) top = max(top, unsized[i]);
#pragma acc wait
    printf("evaluated %d, top %d\n", evaluations, top);

    struct field *none = NULL;
#pragma acc update self(none->cell[0:none->count]) if(none)
    free(a);
    free(b);
    return 0;
}

int unsized[] = {4, 9, 2};
