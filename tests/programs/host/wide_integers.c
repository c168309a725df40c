// test: devices host
#include <stdio.h>

typedef unsigned __int128 Wide;

static void show(Wide value) { printf("%lx:%lx\n", (long) (value >> 64), (long) value); }

int main(void) {
    volatile Wide all = ~(Wide) 0, half = ((Wide) 1 << 127) + 5;
    show(all / half);
    show(all % half);
    show(half / all);
    show(half % all);
    show(half / 3);
    volatile __int128 negative = -((__int128) 1 << 100) - 12345;
    volatile double real = -1e30;
    printf("%a %a %a\n", (double) half, (float) all, (double) negative);
    show((__int128) real);
}
