// test: status 139
// test: error 9: a bad pointer (0x123456780)
// test: devices host
#include <stdio.h>

int main(int argc, char **argv) {
    int cell;
    for (int i = 0; i < 5000; i++)
        sscanf("1", "%d", i == 4000 * argc ? (int *)0x123456780 : &cell);
}
// test(native): skip
