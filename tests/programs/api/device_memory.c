#include <openacc.h>
#include <stdio.h>

int main(void) {
    int n = 64, host[64], mapped[64] = {0};
    for (int i = 0; i < n; i++) host[i] = i;
    int *first = acc_malloc(sizeof host), *second = acc_malloc(sizeof host);
    acc_memcpy_to_device(first, host, sizeof host);
#pragma acc parallel loop deviceptr(first)
    for (int i = 0; i < n; i++) first[i] *= 2;
    acc_memcpy_device(second, first, sizeof host);
    acc_memcpy_from_device(host, second + 10, sizeof(int));
    printf("%d\n", host[0]);

    acc_map_data(mapped, second, sizeof mapped);
    printf("%d %d\n", acc_is_present(mapped + 1, 8) != 0, acc_hostptr(acc_deviceptr(mapped + 3)) == mapped + 3);
    int *raw;
#pragma acc host_data use_device(mapped)
    raw = mapped;
#pragma acc parallel loop deviceptr(raw)
    for (int i = 0; i < n; i++) raw[i] = -i;
    acc_update_self(mapped, sizeof mapped);
    acc_unmap_data(mapped);
    printf("%d\n", mapped[63]);
    acc_free(first);
    acc_free(second);
}
