// test: status 139
// test: error 9: a bad pointer (0x123456780)
// test: devices host
#include <stdio.h>

int main(void) {
    int *volatile nowhere = (int *)0x123456780;
    puts("before");
    sscanf("1", "%d", nowhere);
}
// test(native): skip
