// test: status 1
// test: error 10: undefined reference to 'elsewhere'
// test: devices host
#include <stdio.h>

int elsewhere(int);

int main(void) {
    puts("before");
    return elsewhere(1);
}
