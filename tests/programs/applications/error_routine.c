// nvc's acc_set_error_routine hears of the error that stops the program.
// test: devices opencl cuda
// test: error 14: not present
#include <openacc.h>
#include <stdio.h>
#include <string.h>

static void on_error(char *message) { printf("told %d\n", strstr(message, "not present") != NULL); }

int main(void) {
    static int a[100];
    acc_set_error_routine(on_error);

#pragma acc update self(a)
}
