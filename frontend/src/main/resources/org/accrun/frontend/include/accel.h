/* The older name of <openacc.h> in PGI's compilers. */
#include <openacc.h>
