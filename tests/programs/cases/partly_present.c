// Stops at line 7, showing both sections of `field` and that line 6 mapped the first.
#include <stdlib.h>

int main(void) {
    double *field = calloc(200, sizeof *field);
#pragma acc enter data copyin(field[0:100])
#pragma acc parallel loop copy(field[50:150])
    for (int i = 50; i < 200; i++) field[i] = i;
}
// test(separate): error 7: field[50:150] is only partly present: field[0:100]
// test(separate): note 6: mapped here
