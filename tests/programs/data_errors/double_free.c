// test: error 0: was freed before
#include <openacc.h>

int main(void) {
    void *block = acc_malloc(64);
    acc_free(block);
    acc_free(block);
}
