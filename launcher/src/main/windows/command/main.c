/* Finds the installation and the cache. The rest knows them as %ACCRUN_HOME% and %ACCRUN_CACHE%. */
#include "command.h"

/* The start-up code of any C program calls this. MinGW's headers lack it. */
__declspec(dllimport) int _configure_wide_argv(int mode);

enum { LONGEST_TEXT = 32768, EXPANDED_ARGUMENTS = 2 };

_Noreturn void fail(const char *message) {
    fputs("accrun: error: ", stderr), fputs(expand(message), stderr), fputs("\n", stderr);
    exit(1);
}

char *expand(const char *text) {
    static char whole[LONGEST_TEXT];
    return _strdup(ExpandEnvironmentStringsA(text, whole, sizeof whole) ? whole : text);
}

static void set_folder(const char *variable, const char *path) {
    SetEnvironmentVariableA(variable, _fullpath(NULL, expand(path), 0));
}

/* The entry point. */
void start(void) {
    static char self[LONGEST_TEXT];
    GetModuleFileNameA(NULL, self, sizeof self);
    SetEnvironmentVariableA("ACCRUN_HOME", self);
    set_folder("ACCRUN_HOME", "%ACCRUN_HOME%\\..\\..");
    set_folder("ACCRUN_CACHE", GetEnvironmentVariableA("ACCRUN_CACHE", NULL, 0) > 1 ? "%ACCRUN_CACHE%" : "%LOCALAPPDATA%\\accrun");
    CreateDirectoryA(expand("%ACCRUN_CACHE%"), NULL);

    FILE *options = fopen(expand("%ACCRUN_HOME%\\lib\\options"), "r");
    if (!options) fail("cannot read %ACCRUN_HOME%\\lib\\options; unpack the whole of the archive");
    static char line[LONGEST_TEXT];
    while (fgets(line, sizeof line, options))
        if (*line == '-') add_option(expand(strtok(line, "\n")));
    fclose(options);
    /* Long work shows its progress there. */
    if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &(DWORD){0})) add_option("-Daccrun.terminal=true");
    attend_to_startup_cache();
    char *own = getenv("ACCRUN_JAVA_OPTIONS");
    for (char *word = own ? strtok(_strdup(own), " ") : NULL; word; word = strtok(NULL, " ")) add_option(word);

    /* Windows' shells leave a name such as *.c to the program. */
    _configure_wide_argv(EXPANDED_ARGUMENTS);
    run_java("org/accrun/launcher/Main", __argc - 1, __wargv + 1);
}
