// A region calls a routine with bind and asks acc_on_device. Its first launch and its last must give the same answers.
#include <openacc.h>
#include <stdio.h>

#pragma acc routine seq
int version_on_device(void) { return 2; }

#pragma acc routine seq bind(version_on_device)
int version(void) { return 1; }

int main(void) {
    int bound[300], on_host[300];
    for (int launch = 0; launch < 300; launch++) {
        int answers[2] = {0, 0};
#pragma acc serial copy(answers)
        {
            answers[0] = version();
            answers[1] = acc_on_device(acc_device_host);
        }
        bound[launch] = answers[0], on_host[launch] = answers[1];
    }
    printf("%s %s\n", bound[0] == bound[299] ? "same" : "differs", on_host[0] == on_host[299] ? "same" : "differs");
}
