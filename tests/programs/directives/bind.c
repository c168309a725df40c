// A region calls the function that `bind` names. The host's own calls, and the host device, keep the original.
#include <openacc.h>
#include <stdio.h>

#pragma acc routine seq bind(by_identifier)
int first(int x) { return x + 1; }

int second(int x) { return x + 2; }
#pragma acc routine(second) seq bind("by_string")

#pragma acc routine seq nohost
int by_identifier(int x) { return x + 10; }

#pragma acc routine seq
int by_string(int x) { return x + 20; }

int main(void) {
    int result[2];
#pragma acc parallel loop copyout(result)
    for (int i = 0; i < 2; i++) result[i] = i ? second(i) : first(i);
    int on_host = acc_get_device_type() == acc_device_host;
    printf("%d %d %d\n", first(0), result[0] == (on_host ? 1 : 10), result[1] == (on_host ? 3 : 21));
    return 0;
}
