// Inner loops that lanes may share although they leave a last value, or are marked seq without need. Those that need it keep their order.
#include <stdio.h>
enum { BOXES = 11, EACH = 100 };
static int first[BOXES], neighbours[BOXES], position[BOXES * EACH], force[BOXES * EACH], found[BOXES];

static void show(const char *name, const int *a, int n) {
    unsigned digest = 0;
    for (int i = 0; i < n; i++) digest = 31 * digest + a[i];
    printf("%s %u\n", name, digest);
}

int main(void) {
    for (int b = 0; b < BOXES; b++) first[b] = b * 7 % BOXES * EACH, neighbours[b] = b % 4;
    for (int i = 0; i < BOXES * EACH; i++) position[i] = i * 7919 % 101;
    int apart = 0;
#pragma acc parallel loop
    for (int b = 0; b < BOXES; b++) {
        int *own = position + first[b], *pulled = force + first[b];
#pragma acc loop seq
        for (int k = 0; k <= neighbours[b]; k++) {
            int *other = position + first[(b + k) % BOXES];
#pragma acc loop seq
            for (int i = 0; i < EACH; i++)
#pragma acc loop seq
                for (int j = 0; j < EACH; j++) {
                    int distance = own[i] - other[j];
                    pulled[i] = (3 * pulled[i] + distance) % 1009;
                }
        }
    }
    show("forces", force, BOXES * EACH);
#pragma acc kernels
    for (int b = 0; b < BOXES; b++) {
        int last = -1;
        for (int i = 0; i < EACH - b; i++) {
            apart = position[b * EACH + i] - b;
            if (apart == 50) last = i;
            force[b * EACH + i] = apart;
        }
        found[b] = last;
    }
    show("last", found, BOXES);
    printf("apart %d\n", apart);
#pragma acc parallel loop
    for (int b = 0; b < BOXES; b++)
#pragma acc loop seq
        for (int i = 1; i < EACH; i++) force[first[b] + i] += force[first[b] + i - 1];
    show("scan", force, BOXES * EACH);
}
