// Written for managed memory: lists on the heap, structs that point to the stack and to literals, rows counted from 1.
// test: devices opencl multicore cuda
// test(separate): warning 0: other compilers need
// test: warning 36: add reduction(||:found)
// test: warning 36: add reduction(&&:named)
// test: parallel 36
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };
typedef struct Node { struct Node *next; int value; } Node;
typedef struct { Node *list; const char *name; int *counter; double *row; } Job;

static int run(Job *jobs);

int main(void) {
    int counters[N] = {0};
    Job jobs[N];
    for (int i = 0; i < N; i++) {
        jobs[i] = (Job){NULL, i % 2 ? "odd" : "even", &counters[N - 1 - i], (double *) calloc(3, sizeof(double)) - 1};
        for (int k = 0; k < i % 5; k++) {
            Node *node = malloc(sizeof *node);
            *node = (Node){jobs[i].list, i + k};
            jobs[i].list = node;
        }
    }
    int flags = run(jobs);
    printf("%d %d %g %d %d\n", flags, counters[0], jobs[7].row[3], jobs[4].list->value, jobs[4].list->next->value);
}

/* Reverses each list. */
__attribute__((noinline)) static int run(Job *jobs) {
    bool found = false, named = true;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        Node *reversed = NULL;
        for (Node *node = jobs[i].list, *next; node; reversed = node, node = next) {
            next = node->next;
            node->next = reversed;
            *jobs[i].counter += node->value;
        }
        jobs[i].list = reversed;
        jobs[i].row[3] = jobs[i].name[0];
        found = found || *jobs[i].counter == 15;
        named &= jobs[i].name[0] == 'o';
    }
    return found * 10 + named;
}
