/* The common routines of OpenMP, unless a native program has the real library. */
#ifdef __ACCRUN_LIBOMP
#if __has_include_next(<omp.h>)
#include_next <omp.h>
#else
#error "-fopenmp needs LLVM's OpenMP library; install it (on Debian and Ubuntu: apt-get install libomp-19-dev)"
#endif
#elif !defined __ACCRUN_OMP_H
#define __ACCRUN_OMP_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct omp_lock_t {
    long __state;
} omp_lock_t;

int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
void omp_set_num_threads(int);
int omp_get_thread_limit(void);
int omp_get_num_procs(void);
int omp_in_parallel(void);
int omp_get_level(void);
int omp_get_dynamic(void);
void omp_set_dynamic(int);
int omp_get_nested(void);
void omp_set_nested(int);
int omp_get_num_devices(void);
int omp_is_initial_device(void);

double omp_get_wtime(void);
double omp_get_wtick(void);

void omp_init_lock(omp_lock_t *);
void omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *);
void omp_unset_lock(omp_lock_t *);
int omp_test_lock(omp_lock_t *);

#ifdef __cplusplus
}
#endif

#endif
