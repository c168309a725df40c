#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int cells[8] = {1, 2, 3, 4, 5, 6, 7, 8};
#pragma acc data copy(cells)
    for (int i = 1; i < argc; i++) {
        ((void (*)(int *, int)) dlsym(dlopen(argv[i], RTLD_NOW), "scale"))(cells, 8);
#pragma acc parallel loop
        for (int k = 0; k < 8; k++) cells[k]++;
    }
    printf("%d %d\n", cells[0], cells[7]);
}
