#define NAME "upload"
#define DIRECTION device
#include "copy.h"
