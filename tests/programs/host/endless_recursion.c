// test: status 139
// test: error 0: stack overflow
// test: devices host
#include <stdio.h>

__attribute__((noinline)) static int descend(int n) { return n < 0 ? 0 : descend(n + 1) * 3 + descend(n + 2); }

int main(int argc, char **argv) {
    puts("before");
    return descend(argc);
}
// test(native): skip
