// The events of the profiling interface, in order.
// test: devices opencl cuda tornado
#include <acc_prof.h>
#include <stdio.h>

static const char *names[] = {"", "init", "/init", "shutdown", "/shutdown", "end", "create", "delete", "alloc", "free",
    "enter", "/enter", "exit", "/exit", "update", "/update", "compute", "/compute", "launch", "/launch", "upload", "/upload",
    "download", "/download", "wait", "/wait"};

static void print(acc_prof_info *where, acc_event_info *event, acc_api_info *api) {
    acc_event_t type = event->event_type;
    printf("%s", names[type]);
    if (type == acc_ev_create || type == acc_ev_enqueue_upload_start || type == acc_ev_enqueue_download_start)
        printf("(%s %zu%s)", event->data_event.var_name ?: "-", event->data_event.bytes, event->data_event.implicit ? " implicit" : "");
    if (type == acc_ev_enqueue_launch_start) printf("(queue %ld)", where->async);
    if (type == acc_ev_compute_construct_start) {
        printf("(%s:%d-%d)", where->func_name, where->line_no, where->end_line_no);
        event->other_event.tool_info = "kept";
    }
    if (type == acc_ev_compute_construct_end) printf("(%s)", (char *)event->other_event.tool_info);
    putchar(type == acc_ev_runtime_shutdown ? '\n' : ' ');
}

void acc_register_library(acc_prof_reg add, acc_prof_reg remove, acc_prof_lookup lookup) {
    for (int type = 1; type < acc_ev_last; type++) add(type, print, acc_reg);
    remove(acc_ev_alloc, print, acc_reg);
    remove(acc_ev_free, NULL, acc_toggle);
}

int main(void) {
    int a[8] = {0}, b[4] = {1, 2, 3, 4};
#pragma acc data copyin(a)
    {
#pragma acc parallel loop async(3)
        for (int i = 0; i < 8; i++) a[i] = b[i % 4];
#pragma acc wait
        acc_update_self(a, 8);
        acc_prof_unregister(acc_ev_none, NULL, acc_toggle_per_thread);
#pragma acc update device(a)
        acc_prof_register(acc_ev_none, NULL, acc_toggle_per_thread);
    }
    printf("\n%d\n", a[1]);
}
