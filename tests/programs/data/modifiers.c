#include <stdio.h>

int main(void) {
    int sum[2] = {5, 5}, v[2] = {1, 2}, kept[2] = {1, 2}, seen = 0;
#pragma acc data copyin(v)
    {
        v[1] = 20;
#pragma acc parallel loop copy(always: v)
        for (int i = 0; i < 2; i++) v[i] += 1;
        printf("%d\n", v[1]);
    }
#pragma acc parallel loop copyout(zero: sum)
    for (int i = 0; i < 2; i++) sum[i] += 3;
    printf("%d\n", sum[0]);
#pragma acc data copyin(capture: kept)
    {
        kept[0] = 100;
#pragma acc serial copy(seen)
        {
            seen = kept[0];
            kept[1] = 9;
        }
        printf("%d %d %d", seen, kept[0], kept[1]);
#pragma acc update self(kept[1:1])
    }
    printf(" %d\n", kept[1]);
}
