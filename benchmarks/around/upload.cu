#define NAME "upload"
#define TO device
#define FROM host
#include "copy.cuh"
