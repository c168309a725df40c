/* Turns the program's bad memory accesses into something that Java can report, instead of a crash of the JVM.
 *
 * The JVM makes faults of its own, and cannot be asked whether one is. So nothing is touched until it has given up on a fault and
 * calls its hook. The access is then tried again, and this time reported as a page that could not be read. Host code reaches memory
 * through Unsafe, where the JVM answers that by throwing InternalError. */
#include "command.h"

#include <stdint.h>

#include "instructions.h"

/* Linux's numbers, in which the run reports its end. */
enum { LINUX_SIGFPE = 8, LINUX_SIGSEGV = 11, MOST_FRAMES = 64, PAGE = 4096 };

static void (*stop_run)(int signal);
static int fatal_signal;
static int skips_left = MOST_SKIPS;
static const unsigned char *first_instruction;

/* Slots for each thread's latest exception. Its record and context lie on the stack, for as long as its handlers run. */
static struct { DWORD record, context, instruction; } latest;

/* The address of the first access that failed, or -1. */
__declspec(dllexport) volatile int64_t accrun_first_fault = -1;

/* Never set, since a program has no library here whose threads could call it. */
__declspec(dllexport) volatile bool accrun_unknown_caller;

static HMODULE library_of(const void *code) {
    HMODULE library = NULL;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, code, &library);
    return library;
}

static bool is_in_library(const void *code) { return library_of(code); }
static bool is_in_jvm(const void *code) { return library_of(code) == GetModuleHandleA("jvm.dll"); }

/* Java can be called only from a library that the program called: not from compiled code, nor from the JVM's own. */
static bool may_call_java(void **frames, int count) {
    int in_libraries = 0;
    for (; in_libraries < count && is_in_library(frames[in_libraries]); in_libraries++)
        if (is_in_jvm(frames[in_libraries])) return false;
    return in_libraries > 0;
}

/* The callers of an exception's instruction, that first. There are none if its handlers are not running. */
static int frames_of(const void *instruction, void **frames) {
    int count = RtlCaptureStackBackTrace(0, MOST_FRAMES, frames, NULL), handlers = 0;
    while (handlers < count && frames[handlers] != instruction) handlers++;
    memmove(frames, frames + handlers, (count - handlers) * sizeof *frames);
    return count - handlers;
}

static _Noreturn void end(void) {
    for (;;) TerminateProcess(GetCurrentProcess(), 128 + fatal_signal);
}

static DWORD WINAPI stop_and_exit(void *unused) { stop_run(fatal_signal), end(); }

/* The thread that faulted may hold something that Java waits for, such as the heap's lock. */
static DWORD WINAPI give_up(void *unused) {
    static const char message[] = "accrun: error: the program was stopped by a fault\n";
    DWORD written;
    Sleep(3000);
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), message, sizeof message - 1, &written, NULL);
    end();
}

static _Noreturn void stop(const EXCEPTION_RECORD *fault) {
    void *frames[MOST_FRAMES];
    fatal_signal = fault->ExceptionCode == EXCEPTION_INT_DIVIDE_BY_ZERO ? LINUX_SIGFPE : LINUX_SIGSEGV;
    CreateThread(NULL, 0, give_up, NULL, 0, NULL);
    if (may_call_java(frames, frames_of(fault->ExceptionAddress, frames))) stop_and_exit(NULL);
    CreateThread(NULL, 0, stop_and_exit, NULL, 0, NULL);
    for (;;) Sleep(INFINITE);
}

/* In compiled code the JVM polls with `test`, and checks for null by an access. The program's null lies near where it was first met. */
static bool is_jvms_own(const unsigned char *code, uintptr_t address) {
    enum { TEST = 0x85, NEAR_BYTES = 16 << 10 };
    if (code == first_instruction || is_in_library(code)) return false;
    return code[(*code & 0xf0) == 0x40] == TEST || (address < PAGE && llabs(code - first_instruction) > NEAR_BYTES);
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
    EXCEPTION_RECORD *fault = exception->ExceptionRecord;
    unsigned char *code = fault->ExceptionAddress;
    uintptr_t address = fault->ExceptionInformation[1];
    TlsSetValue(latest.record, fault), TlsSetValue(latest.context, exception->ContextRecord), TlsSetValue(latest.instruction, code);
    if (first_instruction && fault->ExceptionCode == EXCEPTION_ACCESS_VIOLATION) {
        if ((uintptr_t)code == address) stop(fault);
        if (is_jvms_own(code, address)) return EXCEPTION_CONTINUE_SEARCH;
        if (skips_left-- <= 0 || (is_in_library(code) && !is_in_jvm(code)) || !jvm_knows_length(code)) stop(fault);
        fault->ExceptionCode = EXCEPTION_IN_PAGE_ERROR;
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

void on_jvm_abort(void) {
    void *frames[MOST_FRAMES];
    if (!stop_run || !frames_of(TlsGetValue(latest.instruction), frames)) {
        fputs("accrun: error: Java has stopped; to see why, set ACCRUN_JAVA_OPTIONS to -XX:-SuppressFatalErrorMessage\n", stderr);
        return;
    }
    EXCEPTION_RECORD *fault = TlsGetValue(latest.record);
    if (first_instruction || fault->ExceptionCode != EXCEPTION_ACCESS_VIOLATION) stop(fault);
    accrun_first_fault = fault->ExceptionInformation[1];
    first_instruction = fault->ExceptionAddress;
    if (!first_instruction) stop(fault);
    RtlRestoreContext(TlsGetValue(latest.context), NULL);
}

bool jvm_has_given_up(void) { return first_instruction; }

/* `stop` is called for a fault that cannot become an exception, if possible on its thread. The process ends when it returns. */
__declspec(dllexport) void accrun_catch_faults(void (*stop)(int signal)) {
    if (!stop_run) {
        latest.record = TlsAlloc(), latest.context = TlsAlloc(), latest.instruction = TlsAlloc();
        AddVectoredExceptionHandler(true, on_exception);
    }
    stop_run = stop;
}
