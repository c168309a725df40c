// A program may move between its device and the host.
// test: fallback 10
#include <openacc.h>
#include <stdio.h>
#include <string.h>

static int runs_on(acc_device_t type) {
    int answer = 0;
    // One region for both devices.
#pragma acc serial copyout(answer)
    answer = acc_on_device(type);
    return answer != 0;
}

int main(void) {
    acc_device_t type = acc_get_device_type();
    int number = acc_get_device_num(type);
    acc_init(type);
    printf("%d %d\n", runs_on(type), acc_on_device(acc_device_not_host));
    printf("%d\n", number < acc_get_num_devices(type) && strlen(acc_get_property_string(number, type, acc_property_name)) > 0);
    acc_set_device_type(acc_device_host);
    printf("%d %d\n", runs_on(acc_device_host), runs_on(acc_device_not_host));
#pragma acc set device_type(default)
    acc_shutdown(type);
    printf("%d %d\n", acc_get_device_type() == type, runs_on(type));
}
