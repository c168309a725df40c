// Loops long enough that a thread takes several iterations, which all work in that thread's copy of an array.
// test: devices multicore opencl cuda tornado
// test: parallel 14 19
#include <stdio.h>
enum { N = 1 << 20 };
static int key[N];
int main(void) {
    int count[256] = {0}, scratch[3];
    long sum = 0;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) key[i] = i / 3 * 7 % 256;

#pragma acc parallel loop reduction(+ : count)
    for (int i = 0; i < N; i++) count[key[i]]++;

#pragma acc parallel private(scratch) reduction(+ : sum)
    {
#pragma acc loop
        for (int i = 0; i < N; i++) {
            scratch[0] = i & 7, scratch[1] = key[i], scratch[2] = 3;
            sum += scratch[key[i] % 3];
        }
    }
    printf("%d %d %ld\n", count[0], count[255], sum);
}
