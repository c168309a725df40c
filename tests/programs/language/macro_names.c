// Macros that are named like words of OpenACC, beside macros that directives do mean.
// test: warning 0: rename copy, dim, max, present, vector, zero
// test: devices host multicore
#include "check.h"

#define copy(to, from) ((to) = (from))
#define vector 3
#define present 1
#define dim 4
#define zero 0
#define max 100
#define CLAUSES firstprivate(step)

int main(void) {
    int a[dim] = {zero}, b[dim], top = zero, step = present;
#pragma acc data copy(a[zero:dim]) create(zero: b)
#pragma acc parallel loop gang(dim: 1) vector vector_length(vector) default(present) \
    reduction(max: top) CLAUSES
    for (int i = 0; i < dim; i++) {
        copy(b[i], max + i * step);
        a[i] = b[i];
        top = a[i] > top ? a[i] : top;
    }
    CHECK(a[vector] == 103 && top == 103 && __LINE__ == 24);
    printf("%d checks\n", checks);
}
