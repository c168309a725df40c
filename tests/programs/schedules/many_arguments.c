// More arrays and scalars than OpenCL promises room for among a kernel's parameters.
#include <stdio.h>

#define TEN(each, tens) each(tens##0) each(tens##1) each(tens##2) each(tens##3) each(tens##4) \
                        each(tens##5) each(tens##6) each(tens##7) each(tens##8) each(tens##9)
#define ALL(each) TEN(each, 1) TEN(each, 2) TEN(each, 3) TEN(each, 4) TEN(each, 5) TEN(each, 6) TEN(each, 7) TEN(each, 8)

#define MAKE(k) int a##k[N]; float s##k = 0; for (int i = 0; i < N; i++) a##k[i] = i + k;
#define STEP(k) s##k += k % 3;
#define ADD(k) sum += s##k * a##k[i]++;

enum { N = 100 };

int main(void) {
    ALL(MAKE)
    float total[N];
    for (int step = 0; step < 3; step++) {
        ALL(STEP)
#pragma acc parallel loop async(step)
        for (int i = 0; i < N; i++) {
            float sum = 0;
            ALL(ADD)
            total[i] = sum;
        }
#pragma acc wait
        printf("%.0f %.0f\n", total[0], total[N - 1]);
    }
}
