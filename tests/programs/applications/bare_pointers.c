// Habits from nvc: a length with no colon, and `exit data` of a pointer with no section.
// test: devices opencl cuda
// test: warning 15: accrun takes it, as nvc does, for image[0:n * n]
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

struct Vector { int n, *values; };

int main(void) {
    int n = 8, *image = calloc(n * n, sizeof *image);
    struct Vector v = {n, calloc(n, sizeof(int))};
#pragma acc enter data copyin(v, v.values[0:n])
    int whole;
#pragma acc data create(image[n * n])
    {
        whole = acc_is_present(image, n * n * sizeof *image);
#pragma acc parallel loop
        for (int i = 0; i < n; i++) image[i * n] = v.values[i] = i;
#pragma acc update self(image[3 * n:1])
    }
#pragma acc exit data copyout(v.values)
    printf("%d %d %d %d %d\n", whole, image[3 * n], v.values[7], acc_is_present(v.values, 1), acc_is_present(&v, sizeof v));
#pragma acc enter data create(image[0:n])
#pragma acc exit data delete(image, v)
    // An element that the construct names stays an element.
#pragma acc data copy(image[n])
    whole = acc_is_present(&image[n], 4) * 10 + acc_is_present(&image[0], 4);
    printf("%d\n", whole);
}
