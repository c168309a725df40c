/* nvc's header for the functions of <math.h>, all of which regions have. */
#include <math.h>
