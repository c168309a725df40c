// A loop that carries a pointer which it has loaded.
// test: devices opencl cuda tornado
#include <stdio.h>

struct node { struct node *next; int value; };

int main(void) {
    struct node nodes[12];
    int sums[3];
#pragma acc data create(nodes) copyout(sums)
    {
#pragma acc parallel loop
        for (int i = 0; i < 12; i++) nodes[i] = (struct node) {i < 9 ? &nodes[i + 3] : NULL, i};
#pragma acc parallel loop
        for (int i = 0; i < 3; i++) {
            sums[i] = 0;
            for (struct node *p = &nodes[i]; p; p = p->next) sums[i] += p->value;
        }
    }
    printf("%d %d %d\n", sums[0], sums[1], sums[2]);
}
