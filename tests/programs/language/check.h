#include <stdio.h>

/* Prints nothing while all is well. A program ends by printing how many checks it made. */
static int checks;
#define CHECK(condition) (checks++, (condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))
