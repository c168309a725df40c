/* OpenACC's profiling interface. */
#ifndef __ACCRUN_ACC_PROF_H
#define __ACCRUN_ACC_PROF_H

#include <openacc.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum acc_event_t {
    acc_ev_none = 0,
    acc_ev_device_init_start, acc_ev_device_init_end,
    acc_ev_device_shutdown_start, acc_ev_device_shutdown_end,
    acc_ev_runtime_shutdown,
    acc_ev_create, acc_ev_delete, acc_ev_alloc, acc_ev_free,
    acc_ev_enter_data_start, acc_ev_enter_data_end,
    acc_ev_exit_data_start, acc_ev_exit_data_end,
    acc_ev_update_start, acc_ev_update_end,
    acc_ev_compute_construct_start, acc_ev_compute_construct_end,
    acc_ev_enqueue_launch_start, acc_ev_enqueue_launch_end,
    acc_ev_enqueue_upload_start, acc_ev_enqueue_upload_end,
    acc_ev_enqueue_download_start, acc_ev_enqueue_download_end,
    acc_ev_wait_start, acc_ev_wait_end,
    acc_ev_last
} acc_event_t;

typedef enum acc_construct_t {
    acc_construct_parallel = 0, acc_construct_kernels, acc_construct_loop, acc_construct_data,
    acc_construct_enter_data, acc_construct_exit_data, acc_construct_host_data, acc_construct_atomic,
    acc_construct_declare, acc_construct_init, acc_construct_shutdown, acc_construct_set, acc_construct_update,
    acc_construct_routine, acc_construct_wait, acc_construct_runtime_api, acc_construct_serial
} acc_construct_t;

typedef enum acc_device_api {
    acc_device_api_none = 0, acc_device_api_cuda, acc_device_api_opencl, acc_device_api_coi, acc_device_api_other
} acc_device_api;

typedef enum acc_register_t { acc_reg = 0, acc_toggle, acc_toggle_per_thread } acc_register_t;

typedef struct acc_prof_info {
    acc_event_t event_type;
    int valid_bytes, version;
    acc_device_t device_type;
    int device_number, thread_id;
    long async, async_queue;
    const char *src_file, *func_name;
    int line_no, end_line_no, func_line_no, func_end_line_no;
} acc_prof_info;

/* What the three kinds of event start with. */
#define __ACC_EVENT_HEAD acc_event_t event_type; int valid_bytes; acc_construct_t parent_construct; int implicit; void *tool_info

typedef struct acc_data_event_info {
    __ACC_EVENT_HEAD;
    const char *var_name;
    size_t bytes;
    const void *host_ptr, *device_ptr;
} acc_data_event_info;

typedef struct acc_launch_event_info {
    __ACC_EVENT_HEAD;
    const char *kernel_name;
    size_t num_gangs, num_workers, vector_length;
} acc_launch_event_info;

typedef struct acc_other_event_info {
    __ACC_EVENT_HEAD;
} acc_other_event_info;

typedef union acc_event_info {
    acc_event_t event_type;
    acc_data_event_info data_event;
    acc_launch_event_info launch_event;
    acc_other_event_info other_event;
} acc_event_info;

typedef struct acc_api_info {
    acc_device_api device_api;
    int valid_bytes;
    acc_device_t device_type;
    int vendor;
    const void *device_handle, *context_handle, *async_handle;
} acc_api_info;

typedef void (*acc_prof_callback)(acc_prof_info *, acc_event_info *, acc_api_info *);
typedef void (*acc_prof_reg)(acc_event_t, acc_prof_callback, acc_register_t);
typedef void (*acc_query_fn)(void);

/* Implementations differ in the name of this type. */
typedef acc_query_fn (*acc_prof_lookup)(const char *);
typedef acc_prof_lookup acc_prof_lookup_func;

void acc_prof_register(acc_event_t, acc_prof_callback, acc_register_t);
void acc_prof_unregister(acc_event_t, acc_prof_callback, acc_register_t);

#ifdef __ACCRUN_ABI_H
/* A program that defines this has it called before main, once however many files include this header. */
__attribute__((weak)) void acc_register_library(acc_prof_reg, acc_prof_reg, acc_prof_lookup);
__attribute__((weak)) int __accrun_library_registered;

static acc_query_fn __accrun_no_query(const char *__name) { return 0; }

__attribute__((constructor(101))) static void __accrun_register_library(void) {
    if (acc_register_library && !__accrun_library_registered++)
        acc_register_library(acc_prof_register, acc_prof_unregister, __accrun_no_query);
}
#else
void acc_register_library(acc_prof_reg, acc_prof_reg, acc_prof_lookup);
#endif

#ifdef __cplusplus
}
#endif
#endif
