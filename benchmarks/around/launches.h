/* What both versions of `launches` share. The argument picks how one launch differs from the last. */
#pragma once
#include "../yardstick/bench.h"

enum Kind { BOUNDS = 1, SWAP, ARRAYS, FLAG, WEIGHTS, UNMAPPED, MEMBERS };
enum { N = 128, COUNT = 200, TAPS = 16, FIRST_TIMED = 100, LAST_TIMED = 10000 };
