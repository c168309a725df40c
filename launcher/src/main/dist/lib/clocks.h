/* The C library's clocks of the process's own time, without that of the threads that compile for it. */
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>

clock_t accrun_clock(void), accrun_times(struct tms *);
int accrun_getrusage(int who, struct rusage *), accrun_clock_gettime(clockid_t, struct timespec *);

/* Called by a thread that is about to end, after which nothing tells its time. */
void accrun_leave_out_thread(void);
