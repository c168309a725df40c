/* The JVM takes faults to check for null and to stop its threads. One handler offers each to the JVM first, and then does what
 * the program has asked for. All other signals are the program's alone. */
#include "guest.h"

#include <dlfcn.h>
#include <unistd.h>

#include "../kernels.h"
#include "../skips.h"

int __sigaction(int, const struct sigaction *, struct sigaction *);

_Atomic uintptr_t first_fault = -1;

static struct sigaction wanted[NSIG], saved[NSIG];
static _Atomic bool taken;
static uintptr_t first_frame;
static int (*_Atomic jvm_handles)(int signal, siginfo_t *, void *context, int abort_if_not);

static bool is_fault(int number) { return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL; }

/* A kernel on `multicore` or the runtime has used a bad pointer of the program's. The JVM answers a SIGBUS there by throwing. */
static bool becomes_exception(int number, siginfo_t *info, void *context) {
    static _Atomic int skips_left = MOST_SKIPS;
    if (number != SIGSEGV) return false;
    bool skipped = skips_left > 0 && can_be_skipped(info, context);
    void (*leave)(void) = way_out_of_kernel(context);
    if (!skipped && !leave) return false;
    uintptr_t none = -1;
    __c11_atomic_compare_exchange_strong(&first_fault, &none, faulty_address(info), __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    if (leave) leave();
    skips_left--;
    return jvm_handles(SIGBUS, info, context, false);
}

/* The handler needs a stack of its own to tell that the main thread's is full. */
void watch_stack(void) {
    static char spare[256 << 10];
    stack_t own;
    first_frame = (uintptr_t) &own;
    if (sigaltstack(NULL, &own) == 0 && own.ss_flags & SS_DISABLE) sigaltstack(&(stack_t){spare, 0, sizeof spare}, NULL);
}

static void tell_of_overflow(siginfo_t *info, ucontext_t *context) {
    static const char message[] = "accrun: error: stack overflow; if local arrays are the cause, run `ulimit -s unlimited` first\n";
    uintptr_t address = (uintptr_t) info->si_addr;
    if (gettid() == getpid() && address + 4096 >= (uintptr_t) context->uc_mcontext.gregs[REG_RSP] && address < first_frame)
        write(STDERR_FILENO, message, sizeof message - 1);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    bool in_program = !is_guest() && (self.listed || self.counted);
    if (jvm_handles && !in_program && info->si_code > 0 &&
        (jvm_handles(number, info, context, false) || becomes_exception(number, info, context)))
        return;
    struct sigaction action = wanted[number];
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        if (info->si_code <= 0 && action.sa_handler == SIG_IGN) return;
        if (number == SIGSEGV && info->si_code > 0) tell_of_overflow(info, context);
        /* A fault comes again when its instruction does. */
        __sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        if (info->si_code <= 0) raise(number);
        return;
    }
    if (action.sa_flags & SA_RESETHAND) wanted[number].sa_handler = SIG_DFL;
    if (!(action.sa_flags & SA_NODEFER)) sigaddset(&action.sa_mask, number);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL);
    if (action.sa_flags & SA_SIGINFO) action.sa_sigaction(number, info, context);
    else action.sa_handler(number);
}

/* The program's handler may call the runtime, which needs the thread's own stack. */
static void take_fault(int number) {
    bool on_spare = wanted[number].sa_handler == SIG_DFL || wanted[number].sa_flags & SA_ONSTACK;
    __sigaction(number, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER | on_spare * SA_ONSTACK}, NULL);
}

void take_faults(void) {
    for (int number = 1; number < NSIG && !taken; number++)
        if (is_fault(number)) __sigaction(number, NULL, &wanted[number]), take_fault(number);
    taken = true;
}

/* Whether a call of sigaction is over. The runtime's own threads change nothing. */
bool takes_action(int number, const struct sigaction *action, struct sigaction *old) {
    if (!interposed || number <= 0 || number >= NSIG) return false;
    if (is_guest()) return __sigaction(number, NULL, old) == 0;
    if (!is_fault(number)) return false;
    struct sigaction before = wanted[number];
    if (action) wanted[number] = *action, take_fault(number);
    if (old) *old = before;
    return true;
}

void save_handlers(void *jvm) {
    jvm_handles = dlsym(jvm, "JVM_handle_linux_signal");
    for (int number = 1; number < NSIG; number++) __sigaction(number, NULL, &saved[number]);
}

/* Takes back what a JVM has installed where nothing kept it from that. */
void restore_handlers(void *jvm_function) {
    Dl_info jvm, owner;
    struct sigaction now;
    dladdr(jvm_function, &jvm);
    for (int number = 1; number < NSIG; number++)
        if (__sigaction(number, NULL, &now) == 0 && dladdr(now.sa_handler, &owner) && owner.dli_fbase == jvm.dli_fbase)
            __sigaction(number, &saved[number], NULL);
}

/* Leaves the calling thread only the faults, and gives the mask that it had. */
sigset_t block_signals(void) {
    sigset_t all, before;
    sigfillset(&all);
    for (int number = 1; number < NSIG; number++)
        if (is_fault(number)) sigdelset(&all, number);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}
