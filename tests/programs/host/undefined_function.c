// test: status 1
// test: error 10: undefined reference to 'elsewhere'
// test(opencl,multicore,tornado,cuda): skip
#include <stdio.h>

int elsewhere(int);

int main(void) {
    puts("before");
    return elsewhere(1);
}
