// Which scalars a region shares with the host.
#include <stdio.h>

int declared = 1;
#pragma acc declare copyin(declared)

int main(int argc, char **argv) {
    int plain = 1, named = 1, outer = 1, inKernels = 1, onHost = 1, table[3] = {1, 2, 3};
#pragma acc data copy(outer)
#pragma acc serial copy(named) firstprivate(table)
    {
        table[argc] = 5;
        plain = named = outer = declared = table[1];
    }
#pragma acc update self(declared)
#pragma acc kernels
    inKernels = 5;
#pragma acc serial if(argc > 1) copy(onHost)
    onHost = plain = 7;
    printf("%d %d %d %d %d %d %d\n", plain, named, outer, declared, inKernels, onHost, table[1]);
}
// test: fallback 18
