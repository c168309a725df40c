/* What a C program may do with its process, while data is on the device. */
#define _GNU_SOURCE
#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 15 };
static int *cells;
static sigjmp_buf back;

static void advance(void) {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copy(cells[0:N])
        for (int i = 0; i < N; i++) cells[i] = (cells[i] * 3 + i) % 1009;
    }
}

static void show(const char *what) { printf("%s %d\n", what, cells[77]), fflush(stdout); }
static void jump(int signal) { siglongjmp(back, signal); }
static void at_end(void) { advance(), show("exit"); }
static __attribute__((destructor)) void last(void) { advance(), show("destructor"); }
static void *outlive(void *main_thread) { return pthread_join(*(pthread_t *) main_thread, NULL), advance(), show("thread"), NULL; }

int main(int argc, char **argv) {
    cells = calloc(N, sizeof *cells);
    atexit(at_end);
    signal(SIGUSR2, jump);
    advance();
    signal(SIGSEGV, jump);
    for (int round = 0; round < 2; round++) {
        int caught = sigsetjmp(back, 1);
        if (!caught) advance(), round ? raise(SIGUSR2) : (*(volatile int *) 8 = 1);
        show(strsignal(caught));
    }

    /* No thread of the runtime's may take it. */
    sigset_t user;
    int number;
    sigemptyset(&user), sigaddset(&user, SIGUSR1), pthread_sigmask(SIG_BLOCK, &user, NULL);
    kill(getpid(), SIGUSR1), sigwait(&user, &number);
    printf("%s %d\n", setlocale(LC_ALL, NULL), wait(NULL));

    advance();
    fflush(stdout);
    int status;
    if (!fork()) {
        show("child");
        if (argc > 1) advance();
        _exit(3);
    }
    wait(&status);
    printf("status %d\n", WEXITSTATUS(status));

    static pthread_t self, other;
    self = pthread_self();
    pthread_create(&other, NULL, outlive, &self);
    pthread_exit(NULL);
}
