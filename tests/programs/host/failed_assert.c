// test: status 134
// test: error 9: assertion failed: argc == 2
// test: devices host
#include <assert.h>
#include <stdio.h>

int main(int argc, char **argv) {
    puts("before");
    assert(argc == 2);
}
// test(native): skip
