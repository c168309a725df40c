// A region's output takes its turn among the host's.
#include <stdio.h>

int main(void) {
    char name[8] = "cell";
    long big = 1L << 40;
    printf("before ");
#pragma acc parallel loop copyin(name)
    for (int i = 0; i < 1; i++) printf("%s %5.2f|%-3d|%*u|%lx %c %.2s 100%%\n", name, i + 0.5f, i - 1, 4, 7u, big, 'x', "literal");
    printf("after\n");
}
