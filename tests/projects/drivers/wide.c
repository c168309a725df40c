/* A loop with 600 scalars, which take more than 4 KiB, and then one whose threads work together. Prints 0 and 1500000. */
#include <stdio.h>

#define TEN(each, k) each(k##0) each(k##1) each(k##2) each(k##3) each(k##4) each(k##5) each(k##6) each(k##7) each(k##8) each(k##9)
#define FIFTY(each, k, a, b, c, d, e) TEN(each, k##a) TEN(each, k##b) TEN(each, k##c) TEN(each, k##d) TEN(each, k##e)
#define HUNDRED(each, k) FIFTY(each, k, 0, 1, 2, 3, 4) FIFTY(each, k, 5, 6, 7, 8, 9)
#define ALL(each) HUNDRED(each, 1) HUNDRED(each, 2) HUNDRED(each, 3) HUNDRED(each, 4) HUNDRED(each, 5) HUNDRED(each, 6)
#define DECLARE(k) double s##k = step + 0.5;
#define ADD(k) + s##k

enum { N = 1000 };

int main(void) {
    double a[N], sum = 0;
    int wrong = 0;
    for (int step = 1; step <= 2; step++) {
        ALL(DECLARE)
#pragma acc parallel loop
        for (int i = 0; i < N; i++) a[i] = i ALL(ADD);
        for (int i = 0; i < N; i++) wrong += a[i] != i + 600 * (step + 0.5);
    }
    printf("%d\n", wrong);
    fflush(stdout);
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < N; i++) sum += a[i] - i;
    printf("%.0f\n", sum);
}
