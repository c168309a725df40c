/* The routines of <omp.h> for a program that is linked without OpenMP, and so has one thread. */
#include <omp.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <time.h>

#define ANSWER(name, value) __attribute__((weak)) int name(void) { return value; }
#define IGNORE(name) __attribute__((weak)) void name(int unused) {}

ANSWER(omp_get_thread_num, 0)
ANSWER(omp_get_num_threads, 1)
ANSWER(omp_get_max_threads, 1)
ANSWER(omp_get_thread_limit, 1)
ANSWER(omp_get_num_procs, get_nprocs())
ANSWER(omp_in_parallel, 0)
ANSWER(omp_get_level, 0)
ANSWER(omp_get_dynamic, 0)
ANSWER(omp_get_nested, 0)
ANSWER(omp_get_num_devices, 0)
ANSWER(omp_is_initial_device, 1)
IGNORE(omp_set_num_threads)
IGNORE(omp_set_dynamic)
IGNORE(omp_set_nested)

__attribute__((weak)) double omp_get_wtick(void) { return 1e-9; }

__attribute__((weak)) double omp_get_wtime(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

__attribute__((weak)) int omp_test_lock(omp_lock_t *lock) { return !__atomic_exchange_n(&lock->__state, 1, __ATOMIC_ACQUIRE); }
__attribute__((weak)) void omp_unset_lock(omp_lock_t *lock) { __atomic_store_n(&lock->__state, 0, __ATOMIC_RELEASE); }
__attribute__((weak)) void omp_init_lock(omp_lock_t *lock) { lock->__state = 0; }
__attribute__((weak)) void omp_destroy_lock(omp_lock_t *lock) {}

__attribute__((weak)) void omp_set_lock(omp_lock_t *lock) {
    while (!omp_test_lock(lock)) sched_yield();
}

/* clang calls this after an atomic construct with a memory order. */
__attribute__((weak)) void __kmpc_flush(void *location) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
