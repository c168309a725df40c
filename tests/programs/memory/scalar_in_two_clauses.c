/* Two clauses for one scalar act together, also where one of them reaches it through a pointer. */
#include <stdio.h>

int main(void) {
    for (int round = 0; round < 3; round++) {
        double sum = round;
        int flag = 0, count = 5, *same = &count;
#pragma acc parallel loop copyin(sum) copyout(sum) reduction(+:sum)
        for (int i = 0; i < 100; i++) sum += 1;
#pragma acc serial create(flag) copyout(flag)
        flag = 7 + round;
#pragma acc serial copyin(same[0:1]) copy(count)
        count += round;
        printf("%g %d %d\n", sum, flag, count);
    }
}
