/* Stands in for clang.exe, opt.exe and llvm-link.exe under Wine. The script in LINUX_TOOL runs Linux's tool of that name. Wine
 * can neither wait for a process of Linux nor give it a pipe, so its output and status come back in a file. */
#define WIN32_LEAN_AND_MEAN
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

void start(void) {
    static char command[32768], result[MAX_PATH], line[4096];
    GetTempFileNameA(getenv("TEMP"), "llvm", 0, result), DeleteFileA(result);
    char *(*unix_name)(const wchar_t *) = (void *)GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
    wchar_t wide[MAX_PATH];
    mbstowcs(wide, result, MAX_PATH);
    snprintf(command, sizeof command, "bash \"%s\" \"%s\" %s", getenv("LINUX_TOOL"), unix_name(wide), GetCommandLineA());
    if (!CreateProcessA("Z:\\bin\\bash", command, NULL, NULL, 0, 0, NULL, NULL, &(STARTUPINFOA){sizeof(STARTUPINFOA)}, &(PROCESS_INFORMATION){}))
        exit(127);
    FILE *file;
    while (!(file = fopen(result, "r"))) Sleep(10);
    int status = atoi(fgets(line, sizeof line, file));
    while (fgets(line, sizeof line, file)) fputs(line, stderr);
    fclose(file), DeleteFileA(result);
    exit(status);
}
