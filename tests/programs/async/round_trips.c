// In one queue, a copy to the device takes what the copy before it has brought back.
#include <stdio.h>

int main(void) {
    double total[100] = {0};
    for (int trip = 0; trip < 50; trip++) {
#pragma acc parallel loop copy(total) async(1)
        for (int i = 0; i < 100; i++) total[i] += i;
    }
#pragma acc wait(1)
    printf("%g %g\n", total[1], total[99]);
}
