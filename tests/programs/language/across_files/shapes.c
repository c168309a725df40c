#include "shapes.h"

double gain, table[4] = {1, 2, 3, 4}, linked[8];
int tally[2];

double response(int i) { return -i; }

double response_on_device(int i) {
#pragma acc atomic
    tally[i % 2]++;
    return gain * table[i % 4] + linked[i];
}

double offset(void) { return -1; }

#pragma acc routine seq nohost
double offset_on_device(void) { return 0.5; }
