/* Pointers that a region stores in data without a clause come back as the host's. */
// test: devices opencl multicore cuda tornado
// test(separate): warning 0: other compilers need
// test(separate): warning 17: copy(nodes[0:50])
#include <stdio.h>
#include <stdlib.h>

enum { N = 50 };
typedef struct Node { struct Node *next; } Node;

int main(void) {
    double *values = calloc(N, sizeof *values), **mirrored = calloc(N, sizeof *mirrored);
    Node *nodes = calloc(N, sizeof *nodes), **last = calloc(N, sizeof *last);
    for (int i = 0; i + 1 < N; i++) nodes[i].next = &nodes[i + 1];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) values[i] = i, mirrored[i] = &values[N - 1 - i];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        Node *node = &nodes[i];
        while (node->next) node = node->next;
        last[i] = node;
    }
    int into_values = 0, into_nodes = 0;
    for (int i = 0; i < N; i++) into_values += mirrored[i] == &values[N - 1 - i], into_nodes += last[i] == &nodes[N - 1];
    printf("%d %d\n", into_values, into_nodes);
}
