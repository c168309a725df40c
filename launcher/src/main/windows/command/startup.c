/* The start-up cache, which is the JDK's record of what a few typical runs load. Its file is STARTUP.aot, and beside that:
 *
 *     .failed    the log of an attempt that failed; the next comes a day later
 *     .log       that of the attempt under way, whose maker holds it open as its lock
 *
 * Making it takes three more processes of this program, which ACCRUN_STARTUP_CACHE tells apart: `make`, `record` and `create`. */
#include "command.h"

#include <stdint.h>

#define STARTUP "%ACCRUN_CACHE%\\startup\\%ACCRUN_PLACE%-%ACCRUN_BUILD%"

static const uint64_t DAY = 24 * 3600 * 10000000ull;

static uint64_t ticks(FILETIME time) { return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime; }

/* 0 if there is no such file. */
static uint64_t written(const char *file) {
    WIN32_FILE_ATTRIBUTE_DATA data;
    return GetFileAttributesExA(expand(file), GetFileExInfoStandard, &data) ? ticks(data.ftLastWriteTime) : 0;
}

static bool is_due(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return !written(STARTUP ".aot") && ticks(now) - written(STARTUP ".failed") > DAY;
}

static void set_number(const char *variable, uint64_t number) {
    char digits[17];
    SetEnvironmentVariableA(variable, _ui64toa(number, digits, 16));
}

/* The cache holds for one folder, and for the files as they were unpacked there. */
static void name_cache(void) {
    uint64_t hash = 0;
    for (const char *at = expand("%ACCRUN_HOME%"); *at; at++) hash = hash * 1000003 + (unsigned char)*at;
    set_number("ACCRUN_PLACE", hash);
    set_number("ACCRUN_BUILD", written("%ACCRUN_HOME%\\lib\\training.jar"));
}

/* The process gets no handle but `log`, so whoever waits for the end of a pipe does not wait for it. Nor does Ctrl-C reach it. */
static HANDLE begin(const char *step, DWORD priority, HANDLE log) {
    STARTUPINFOA streams = {sizeof streams, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = log, .hStdError = log};
    PROCESS_INFORMATION process = {};
    char *mode = getenv("ACCRUN_STARTUP_CACHE");
    SetEnvironmentVariableA("ACCRUN_STARTUP_CACHE", step);
    CreateProcessA(expand("%ACCRUN_HOME%\\bin\\accrun.exe"), _strdup("accrun"), NULL, NULL, log != NULL, CREATE_NO_WINDOW | priority, NULL,
                   expand("%ACCRUN_CACHE%\\startup"), &streams, &process);
    SetEnvironmentVariableA("ACCRUN_STARTUP_CACHE", mode);
    return process.hProcess;
}

static bool succeeds(HANDLE process) {
    enum { HALF_AN_HOUR = 1800 * 1000 };
    DWORD status = 1;
    if (WaitForSingleObject(process, HALF_AN_HOUR) == WAIT_TIMEOUT) TerminateProcess(process, status);
    else GetExitCodeProcess(process, &status);
    return status == 0;
}

/* Deletes what this installation's earlier builds and attempts have left. The JVM makes its cache read-only. */
static void evict(void) {
    WIN32_FIND_DATAA file;
    HANDLE search = FindFirstFileA(expand("%ACCRUN_PLACE%-*"), &file);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileA(search, &file))
        if (!strstr(expand(STARTUP ".log"), file.cFileName))
            SetFileAttributesA(file.cFileName, FILE_ATTRIBUTE_NORMAL), DeleteFileA(file.cFileName);
}

/* What is meant for the user's program must not act on the recorded ones. */
static void forget_settings(void) {
    for (char *entry = GetEnvironmentStringsA(); *entry; entry += strlen(entry) + 1) {
        char *name = strtok(_strdup(entry), "=");
        if (strncmp(name, "ACC_", 4) == 0 || strstr(name, "_ACC_")) SetEnvironmentVariableA(name, NULL);
    }
}

static void make(void) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, true};
    HANDLE log = CreateFileA(expand(STARTUP ".log"), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, &inherited, CREATE_ALWAYS, 0, NULL);
    if (log == INVALID_HANDLE_VALUE) return;
    if (is_due()) {
        evict(), forget_settings();
        if (succeeds(begin("record", 0, log)) && succeeds(begin("create", 0, log)))
            MoveFileExA(expand(STARTUP ".partial"), expand(STARTUP ".aot"), MOVEFILE_WRITE_THROUGH);
    }
    CloseHandle(log);
    if (written(STARTUP ".aot")) DeleteFileA(expand(STARTUP ".log"));
    else MoveFileExA(expand(STARTUP ".log"), expand(STARTUP ".failed"), MOVEFILE_REPLACE_EXISTING);
    DeleteFileA(expand(STARTUP ".record")), DeleteFileA(expand(STARTUP ".partial"));
}

static _Noreturn void train(bool creating) {
    wchar_t lib[MAX_PATH], *arguments[] = {lib};
    ExpandEnvironmentStringsW(L"%ACCRUN_HOME%\\lib", lib, ARRAYSIZE(lib));
    add_option(expand("-XX:AOTConfiguration=" STARTUP ".record"));
    add_option(creating ? "-XX:AOTMode=create" : "-XX:AOTMode=record");
    if (creating) add_option(expand("-XX:AOTCache=" STARTUP ".partial"));
    run_java("Training", 1, arguments);
}

void attend_to_startup_cache(void) {
    const char *mode = getenv("ACCRUN_STARTUP_CACHE") ?: "";
    if (strcmp(mode, "off") == 0) return;
    name_cache();
    if (strcmp(mode, "make") == 0) make(), exit(0);
    if (strcmp(mode, "record") == 0 || strcmp(mode, "create") == 0) train(*mode == 'c');
    if (is_due()) {
        CreateDirectoryA(expand("%ACCRUN_CACHE%\\startup"), NULL);
        if (strcmp(mode, "wait") == 0) WaitForSingleObject(begin("make", 0, NULL), INFINITE);
        else begin("make", IDLE_PRIORITY_CLASS, NULL);
    }
    if (written(STARTUP ".aot")) add_option(expand("-XX:AOTCache=" STARTUP ".aot"));
}
