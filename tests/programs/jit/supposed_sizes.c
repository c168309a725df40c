// Later regions have the sizes of the first, a global's and a member's, but for the last, whose n is another and whose arrays overlap.
// test(opencl,cuda,tornado,multicore): warning 0: overlap in memory
#include <stdio.h>

typedef struct { int rows; } Shape;
static int a[600], b[600], columns;

static void first(const Shape *shape, int n) {
#pragma acc parallel loop copyin(shape[0:1])
    for (int i = 0; i < n; i++) a[i] = i * shape->rows;
}

static void second(int n) {
#pragma acc parallel loop
    for (int i = 1; i < n; i++) b[i] = a[i] + a[i - 1];
}

static long third(const Shape *shape) {
    long sum = 0;
#pragma acc parallel loop collapse(2) reduction(+:sum) copyin(shape[0:1])
    for (int j = 0; j < shape->rows; j++)
        for (int i = 0; i < columns; i++) sum += b[j * columns + i];
    return sum;
}

static void shift(int *to, const int *from, int n) {
#pragma acc kernels copy(b)
    for (int i = 0; i < n; i++) to[i] = from[i] + 1;
}

int main(int argc, char **argv) {
    Shape shape = {20 * argc};
    columns = 30 * argc;
    first(&shape, 600 * argc);
    second(600 * argc);
    long sum = third(&shape);
    shift(b + 1, b, 99 * argc);
    printf("%ld %d\n", sum, b[99]);
}
