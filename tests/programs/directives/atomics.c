// Each form of the atomic construct.
#include <stdio.h>

int main(void) {
    enum { N = 200 };
    int count[6] = {0}, ticket = 0, down = N, last = -1, source = 7, seen[N], order[N], swapped[N], read[N];
    double real = 0;
#pragma acc parallel loop copy(count, ticket, down, last, source, real) copyout(seen, order, swapped, read)
    for (int i = 0; i < N; i++) {
#pragma acc atomic
        count[0]++;
#pragma acc atomic update
        count[1] -= 2;
#pragma acc atomic update
        count[2] = i ^ count[2];
#pragma acc atomic update if(i >= 0)
        count[3] = count[3] + i - 1;
#pragma acc atomic update
        { count[4] |= i; }
#pragma acc atomic write
        count[5] = 9;
#pragma acc atomic
        real += 0.25;
#pragma acc atomic read
        read[i] = source;
#pragma acc atomic capture
        seen[i] = ticket++;
#pragma acc atomic capture
        {
            --down;
            order[i] = down;
        }
#pragma acc atomic capture
        {
            swapped[i] = last;
            last = i;
        }
    }
    long sums[4] = {0, 0, last, 0};
    for (int i = 0; i < N; i++) sums[0] += seen[i], sums[1] += order[i], sums[2] += swapped[i], sums[3] += read[i];
    printf("%d %d %d %d %d %d %g\n", count[0], count[1], count[2], count[3], count[4], count[5], real);
    printf("%ld %ld %ld %ld\n", sums[0], sums[1], sums[2], sums[3]);
    return 0;
}
