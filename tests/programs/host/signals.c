// test: devices host
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

static volatile sig_atomic_t seen;
static void note(int number) { seen = number; }
static void note_info(int number, siginfo_t *info, void *context) { seen = 100 + info->si_signo; }

int main(void) {
    printf("%d\n", signal(SIGUSR1, note) == SIG_DFL);
    raise(SIGUSR1);
    printf("%d\n", seen);
    signal(SIGFPE, note);
    raise(SIGFPE);
    printf("%d\n", seen);

    struct sigaction once = {.sa_sigaction = note_info, .sa_flags = SA_SIGINFO | SA_RESETHAND}, now;
    sigaction(SIGTERM, &once, NULL);
    kill(getpid(), SIGTERM);
    sigaction(SIGTERM, NULL, &now);
    printf("%d %d\n", seen, now.sa_handler == SIG_DFL);

    printf("%d\n", signal(SIGUSR1, SIG_IGN) == note);
    raise(SIGUSR1);
    int refused = signal(SIGKILL, note) == SIG_ERR;
    printf("%d %d %d\n", seen, refused, errno == EINVAL);

    signal(SIGALRM, note);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL);
    while (seen != SIGALRM) {}
    printf("%d\n", pause());
    signal(SIGALRM, SIG_IGN);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    usleep(50000);
}
