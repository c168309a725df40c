#define NAME "download"
#define TO host
#define FROM device
#include "copy.cuh"
