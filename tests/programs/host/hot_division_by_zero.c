// test: status 136
// test: error 6: division by zero
// test: devices host
#include <stdio.h>

__attribute__((noinline)) static int share(int total, int parts) { return total / parts; }

int main(int argc, char **argv) {
    long sum = 0;
    for (int parts = 5000; parts > -argc; parts--) sum += share(1000000, parts);
    printf("%ld\n", sum);
}
// test(native): skip
