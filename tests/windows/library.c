/* What tests/windows/run compares between Linux and Windows: the C library where the two differ, and regions. */
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <openacc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static void say(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

static double add(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = 0;
    while (count--) sum += va_arg(list, long) * va_arg(list, double);
    va_end(list);
    return sum;
}

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void goodbye(void) { puts("goodbye"); }

static void formats(long big) {
    char text[8], word[8];
    long number;
    double real;
    printf("%ld %lu %lx %zu %hd %5.2f %e %g %-*d| %s %c %%\n", big, big, big, sizeof big, 70000, 2.375, 1e100, 1e-5, 4, 7, "s", 'c');
    printf("%p %12p %-7p| %f %10.*f %F %f\n", (void *)big, (void *)255, NULL, NAN, 3, -NAN, INFINITY, -INFINITY);
    say("%d %f %ld %s %d %d %d %d %f\n", 1, 2.5, big, "x", 4, 5, 6, 7, 8.5);
    printf("%g %d ", add(4, big, 0.5, 1L, 2.0, 3L, 4.0, 5L, 6.0), snprintf(text, sizeof text, "%ld", big));
    printf("%s %d ", text, sscanf("5000000000 x 0.25 ab]c", "%ld %*s %lf %7[]ab]", &number, &real, word));
    printf("%ld %g %s\n", number, real, word);
    if (scanf("%ld %7s", &number, word) == 2) printf("%ld %s\n", number, word);
}

static void numbers(long big) {
    unsigned seed = 5;
    int sorted[5];
    for (int i = 0; i < 5; i++) sorted[i] = rand() % 100;
    qsort(sorted, 5, sizeof *sorted, compare);
    srand(4000000000u), srand48(7);
    printf("%d %d %d %ld %d", sorted[0], sorted[4], rand(), random(), rand_r(&seed));
    printf(" %.9f %ld %ld\n", drand48(), lrand48(), mrand48());
    double hot = 0;
    for (int i = 0; i < 200000; i++) hot += floor(erf(i) + 0.5) + rand() % 3;
    printf("%.0f\n", hot);
    errno = 0;
    long most = strtol("99999999999999999999", NULL, 10);
    printf("%ld %d %ld %ld %ld\n", most, errno == ERANGE, atol("5000000000"), labs(-big), lround(big + 0.5));
    printf("%.9f %.9f %.5f %.5f %d\n", log2(big), cbrt(big), erff(1.f / big), hypotf(big, 1), !!isalnum(big % 100 + 65));
}

static void files(long big) {
    FILE *file = fopen("données.bin", "w");
    fputs("a\nb\r\n\x1a" "c", file), fclose(file);
    file = fopen("données.bin", "r");
    char *line = NULL;
    size_t room;
    for (long length; (length = getline(&line, &room, file)) > 0;) printf("%ld ", length);
    fseek(file, big, SEEK_SET);
    printf("%ld ", ftell(file));
    fclose(file), free(line);
    printf("%d ", remove("données.bin"));
    printf("%d ", mkdir("dossier", 0777));
    printf("%d ", access("dossier", W_OK));
    printf("%d %s ", rmdir("dossier"), strndup("first word", 5));
    printf("%d ", !fopen("données.bin", "r"));
    printf("%s\n", strerror(errno));
}

static void clocks(void) {
    struct timeval day;
    struct timespec before, after;
    clock_gettime(CLOCK_MONOTONIC, &before), nanosleep(&(struct timespec){0, 20000000}, NULL), clock_gettime(CLOCK_MONOTONIC, &after);
    gettimeofday(&day, NULL);
    printf("%d %d %d\n", (after.tv_sec - before.tv_sec) * 1e9 + after.tv_nsec - before.tv_nsec > 1e7, labs(time(NULL) - day.tv_sec) < 60, clock() > 0);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *count(void *counter) {
    for (int i = 0; i < 500; i++) pthread_mutex_lock(&lock), ++*(int *)counter, pthread_mutex_unlock(&lock);
    return NULL;
}

static void teams(void) {
    long page = sysconf(_SC_PAGESIZE), sum = 0;
    int *numbers = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#pragma omp parallel for num_threads(3) reduction(+:sum)
    for (int i = 0; i < 1000; i++) sum += numbers[i] += i;
    printf("%ld %ld %d\n", page, sum, munmap(numbers, page));
}

static double regions(double *a, int n) {
    double sum = 0;
#pragma acc data copy(a[0:n])
    {
#pragma acc parallel loop async(1)
        for (int i = 0; i < n; i++) a[i] = sqrt(i);
#pragma acc wait
#pragma acc kernels
        for (int i = 0; i < n; i++) sum += floor(a[i]);
#pragma acc serial
        printf("%ld %.3f\n", (long)n << 32, a[2]);
    }
    return sum;
}

int main(int argc, char **argv) {
    long big = 2500000000L * argc;
    int counter = 0;
    pthread_t other;
    assert(argc == 2);
    atexit(goodbye);
    printf("%s\n", argv[1]);
    formats(big), numbers(big), files(big), clocks(), teams();
    pthread_create(&other, NULL, count, &counter), count(&counter), pthread_join(other, NULL);
    double *a = aligned_alloc(4096, 4096);
    printf("%d ", (int)((uintptr_t)a % 4096));
    a = realloc(a, 10000 * sizeof *a);
    printf("%d %.0f\n", counter, regions(a, 10000));
    free(a);
    return 3;
}
