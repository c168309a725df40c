/* accrun.exe, which does on Windows what lib/jvm, lib/startup-cache and lib/faults.c do on Linux. Its manifest makes text UTF-8. */
#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* main.c */

_Noreturn void fail(const char *message);

/* The text with each %NAME% replaced from the environment. */
char *expand(const char *text);

/* java.c */

void add_option(const char *option);

/* Becomes the Java virtual machine, running a class. */
_Noreturn void run_java(const char *class_name, int count, wchar_t **arguments);

/* startup.c */

/* Adds the start-up cache to the options, or else has it made. A process that is a step of making it does not return. */
void attend_to_startup_cache(void);

/* faults.c */

/* The JVM's hook, which it calls before it ends the process for an error. */
void on_jvm_abort(void);

bool jvm_has_given_up(void);
