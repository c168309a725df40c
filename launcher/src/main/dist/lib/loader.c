/* libaccrun.so: starts accrun's JVM inside a process, for the programs and libraries that `accrun cc` has linked. It is C,
 * and uses JNI, because there is no Java yet. From then on they call the functions that NativeEntries hands over. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <jni.h>
#include <locale.h>
#include <pthread.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OPTIONS = 512 };

/* In the order of NativeEntries.addresses. A call gives a negative number unless the process must end with that status. */
static struct {
    int (*main)(void *module, int count, char **arguments);
    int (*call)(void *module, const char *function, void *frame);
    int (*finish)(void);
} java;

static bool owns_process;
static volatile bool jvm_is_ending;
static pid_t starter;
static pthread_once_t started = PTHREAD_ONCE_INIT, finish_registered = PTHREAD_ONCE_INIT;

static _Noreturn void fail(const char *what, const char *detail) {
    fflush(NULL);
    fprintf(stderr, "accrun: error: %s%s\n", what, detail);
    _exit(1);
}

static void on_jvm_exit(jint status) { jvm_is_ending = true; }

/* `jvm --print` gives the variables to set, the JVM's library, its options and an empty word, with a zero after each. */
static FILE *ask_script(pid_t *child) {
    Dl_info self;
    char *script;
    int ends[2];
    posix_spawn_file_actions_t actions;
    dladdr(ask_script, &self);
    if (asprintf(&script, "%.*s/jvm", (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname) < 0 ||
        pipe2(ends, O_CLOEXEC))
        fail("cannot start Java: out of memory or of files", "");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    /* The script needs the system's tools, whatever the program has made of its PATH. */
    char *command[] = {"bash", "-c", "export PATH=/usr/bin:/bin:$PATH; source \"$0\" --print", script, NULL};
    if (posix_spawn(child, "/bin/bash", &actions, NULL, command, environ)) fail("cannot run /bin/bash on ", script);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    free(script);
    return fdopen(ends[0], "r");
}

static JNIEnv *create(JavaVM **jvm) {
    JavaVMOption options[MOST_OPTIONS] = {{"exit", on_jvm_exit}, {"-Xrs"}};
    /* A library leaves Ctrl-C to the program that has loaded it. */
    int count = owns_process ? 1 : 2;
    void *library = NULL;
    char *word = NULL;
    size_t room = 0;
    pid_t child;
    FILE *words = ask_script(&child);
    for (; getdelim(&word, &room, 0, words) > 1 && count < MOST_OPTIONS; word = NULL) {
        if (*word == '-') options[count++].optionString = word;
        else if (*word != '/') putenv(word);
        else if (!(library = dlopen(word, RTLD_NOW | RTLD_GLOBAL))) fail("cannot start Java: ", dlerror());
    }
    fclose(words);
    waitpid(child, NULL, 0);
    if (!library) _exit(1); /* The script has said why. */
    jint (*create_jvm)(JavaVM **, JNIEnv **, JavaVMInitArgs *) = dlsym(library, "JNI_CreateJavaVM");
    JavaVMInitArgs arguments = {JNI_VERSION_21, count, options, JNI_FALSE};
    JNIEnv *env;
    /* Java sets the locale from the environment, which would change what the program's printf writes. */
    char *locale = strdup(setlocale(LC_ALL, NULL));
    if (create_jvm(jvm, &env, &arguments) != JNI_OK) fail("cannot start Java; check ACCRUN_JAVA_OPTIONS", "");
    setlocale(LC_ALL, locale);
    free(locale);
    return env;
}

static void *connect_to_java(void *unused) {
    jint (*list_jvms)(JavaVM **, jsize, jsize *) = dlsym(RTLD_DEFAULT, "JNI_GetCreatedJavaVMs");
    JavaVM *jvm;
    JNIEnv *env;
    jsize running = 0;
    if (list_jvms) list_jvms(&jvm, 1, &running);
    if (running) (*jvm)->AttachCurrentThread(jvm, (void **)&env, NULL);
    else env = create(&jvm);
    jclass entries = (*env)->FindClass(env, "org/accrun/launcher/NativeEntries");
    if (!entries) fail("this process has a JVM of its own; call the library's sources through accrun's Java API", "");
    jlongArray addresses =
        (*env)->CallStaticObjectMethod(env, entries, (*env)->GetStaticMethodID(env, entries, "addresses", "()[J"));
    if (!addresses) (*env)->ExceptionDescribe(env), fail("this is a bug in accrun", "");
    (*env)->GetLongArrayRegion(env, addresses, 0, sizeof java / sizeof(jlong), (jlong *)&java);
    (*jvm)->DetachCurrentThread(jvm);
    /* A JVM that was here before ends the process with no word to this library. */
    jvm_is_ending = running;
    return NULL;
}

/* A JVM should not be created on a process's first thread. */
static void start(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, connect_to_java, NULL)) fail("cannot start Java: no thread is left", "");
    pthread_join(thread, NULL);
    starter = getpid();
}

static void finish(void) {
    if (jvm_is_ending || getpid() != starter) return;
    int status = java.finish();
    if (status > 0) {
        fflush(NULL);
        _exit(status);
    }
}

static void register_finish(void) { atexit(finish); }

int accrun_main(void *module, int count, char **arguments) {
    owns_process = true;
    pthread_once(&started, start);
    return java.main(module, count, arguments);
}

void accrun_call(void *module, const char *function, void *frame) {
    pthread_once(&started, start);
    if (getpid() != starter)
        fail("a process that was forked after its first call into accrun cannot make more (in Python, use the start "
             "method 'spawn'); it called ", function);
    int status = java.call(module, function, frame);
    if (status >= 0) exit(status);
    /* Only now, so that it runs before the handlers of the drivers that this call has loaded. */
    pthread_once(&finish_registered, register_finish);
}
