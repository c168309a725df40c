// Manual deep copy: a swap of attached pointers, and an update of their struct.
#include <stdio.h>
#include <stdlib.h>

struct Field { int n; float gain, *now, *next; };

static void step(struct Field *f) {
#pragma acc parallel loop present(f[0:1])
    for (int i = 0; i < f->n; i++) f->next[i] = f->gain * f->now[i] + 1;
}

int main(void) {
    struct Field f = {100, 2, calloc(100, sizeof(float)), calloc(100, sizeof(float))};
#pragma acc enter data copyin(f, f.now[0:100]) create(f.next[0:100])
    for (int round = 0; round < 3; round++) {
        step(&f);
#pragma acc exit data detach(f.now, f.next)
        float *old = f.now;
        f.now = f.next, f.next = old, f.gain++;
#pragma acc enter data attach(f.now, f.next)
#pragma acc update device(f)
    }
#pragma acc exit data copyout(f.now[0:100], f) delete(f.next[0:100])
    printf("%g\n", f.now[99]);
}
