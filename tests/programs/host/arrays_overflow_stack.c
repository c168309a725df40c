// test: status 139
// test: error 6: stack overflow
// test: devices host
#include <stdio.h>

__attribute__((noinline)) static int descend(int n) {
    volatile char large[100000000];
    large[n] = 1;
    return n < 0 ? 0 : descend(n + 1) * 3 + large[5];
}

int main(int argc, char **argv) {
    puts("before");
    return descend(argc);
}
// test(native): skip
