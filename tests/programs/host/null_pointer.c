// test: status 139
// test: error 6: a null pointer
// test: devices host
#include <stdio.h>

int main(void) {
    int *volatile nowhere = NULL;
    puts("before");
    printf("%d\n", *nowhere);
}
// test(native): skip
