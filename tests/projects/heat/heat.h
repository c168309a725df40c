#ifndef HEAT_H
#define HEAT_H

struct range { double least, most; };
struct rod { double *cells; long count; char name[24]; };

/* The shared library. */
extern int steps_taken;
extern double (*law)(double);
#pragma acc routine seq
double loss(double heat);
void cool(double *cells, int count);
struct range range_of(struct rod rod);

/* The archive. */
double total(const double *cells, int count);

/* Another compiler's object, which calls back. */
extern int calls;
double measure(struct rod rod);

#endif
