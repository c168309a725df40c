// The processor does not tell the value of a pointer that is no address at all, which must not be taken for null.
// test: status 139
// test: error 11: a bad pointer was used
// test: devices host
// test(native): skip
#include <string.h>

static volatile unsigned long wild = 0x4141414141414141;

int main(void) {
    return (int) strlen((const char *) wild);
}
