/* Each program in this folder has one region of assertions, which also hold when it is compiled and run natively. */
#include <assert.h>

/* A value that no pass can fold. */
#define V(x) ({ volatile __typeof__(x) hidden = (x); hidden; })

#define OUT_OF_LINE __attribute__((noinline)) static

#define CHECKS(...)                     \
    int main(void) {                    \
        int finished = 0;               \
        _Pragma("acc serial copy(finished)") { \
            __VA_ARGS__;                \
            finished = 1;               \
        }                               \
        return !finished;               \
    }
