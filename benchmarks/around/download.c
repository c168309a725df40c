#define NAME "download"
#define DIRECTION self
#include "copy.h"
