// test: status 136
// test: error 6: division by zero
// test: devices host
#include <stdio.h>

int main(int argc, char **argv) {
    volatile int zero = 0;
    puts("before");
    return argc / zero;
}
// test(native): skip
