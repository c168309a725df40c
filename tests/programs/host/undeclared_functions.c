/* Old C calls functions without their headers. */
// test: devices host
// test: warning 0: undeclared function
#include <stdio.h>

int main(void) {
    int start = time(0), draw = random(), spent = clock();
    printf("%d %d %d\n", start != 0, draw >= 0, spent >= 0);
}
