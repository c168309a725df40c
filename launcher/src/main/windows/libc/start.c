/* The library's own start, and its end for a program that asks for what it has not. */
#include "libc.h"

#include <fcntl.h>
#include <io.h>

static HINSTANCE self;
FILE *LINUX(stdin), *LINUX(stdout), *LINUX(stderr);

_Noreturn void refuse(const char *what) {
    fflush(NULL);
    fputs("accrun: error: ", stderr), fputs(what, stderr), fputs(" is not supported on Windows\n", stderr);
    fflush(stderr);
    _exit(1);
}

/* Windows would end the process without a word. The function that was misused now fails, as it does on Linux. */
static void go_on(const wchar_t *what, const wchar_t *function, const wchar_t *file, unsigned line, uintptr_t unused) {}

BOOL WINAPI DllMainCRTStartup(HINSTANCE library, DWORD reason, void *unused) {
    if (reason == DLL_PROCESS_ATTACH) {
        self = library;
        LINUX(stdin) = stdin, LINUX(stdout) = stdout, LINUX(stderr) = stderr;
        _set_invalid_parameter_handler(go_on);
        _set_printf_count_output(true);
        for (int descriptor = 0; descriptor < 3; descriptor++)
            if (!_isatty(descriptor)) _setmode(descriptor, _O_BINARY);
    }
    return true;
}

/* For accrun, which finds the functions that it calls itself this way. */
void *LINUX(dlsym)(void *unused, const char *name) { return GetProcAddress(self, name); }
