// A pointer leads to a struct whose members were mapped one by one. Those that are present are found, and one that is not stops the run.
// test: devices opencl cuda tornado
// test: error 19: an object of which only g.a is on the device
#include <stdio.h>
struct Grid { double a[100], absent[100], b[100]; } g = {.a = {4, 5}};
struct Grid *kept[100] = {&g};

int main(void) {
#pragma acc data copyin(g.a) copyout(g.b)
    {
#pragma acc parallel loop
        for (int i = 0; i < 100; i++) kept[i / 100]->b[i] = kept[i / 100]->a[i];
    }
    printf("%g\n", g.b[1]);
#pragma acc data copyin(g.a)
    {
#pragma acc parallel loop
        for (int i = 0; i < 100; i++)
            kept[i / 100]->absent[i] = kept[i / 100]->a[i];
    }
}
