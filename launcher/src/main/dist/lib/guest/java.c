/* Starts the JVM and calls the class NativeEntries. This is JNI throughout, since making an upcall stub would take a cold
 * JVM as long as starting does. */
#include "guest.h"

#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OPTIONS = 512 };

/* The calls that NativeEntries takes besides those of routines. */
enum { LOOK_UP = -1, ADD_MODULE = -2, BEGIN = -3 };

/* A JVM that is only booting may be left to itself at the exit. From BEGUN on, it may load drivers. */
enum phase { UNSTARTED, BOOTING, BEGUN, ABANDONED };

/* The runtime takes calls. */
_Atomic bool ready;

static _Atomic int phase;
static _Atomic bool borrowed;
static pthread_t booter;
static JavaVM *jvm;
static jclass entries;
static jmethodID method;
static const char *trouble, *trouble_detail = "";
static struct module *last_added;

bool java_has_started(void) { return phase != UNSTARTED; }
bool java_is_borrowed(void) { return borrowed; }

static bool advance(int from, int to) { return __c11_atomic_compare_exchange_strong(&phase, &from, to, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); }

bool abandon_java(void) { return phase == UNSTARTED || advance(BOOTING, ABANDONED); }

/* What Java may ask. */

static jint answer(JNIEnv *env, struct block block, jlongArray into) {
    if (block.kind) (*env)->SetLongArrayRegion(env, into, 0, 3, (jlong[]){block.start, block.end, block.escaped});
    return block.kind;
}

static jint block_at(JNIEnv *env, jclass owner, jlong address, jlongArray into) { return answer(env, notice_block(address), into); }
static jint local_at(JNIEnv *env, jclass owner, jlong address, jlongArray into) { return answer(env, find_local(address), into); }
static jboolean busy(JNIEnv *env, jclass owner) { return is_busy(); }
static jboolean threaded(JNIEnv *env, jclass owner) { return is_threaded(); }
static jlong fault(JNIEnv *env, jclass owner) { return first_fault; }
static void flush(JNIEnv *env, jclass owner) { fflush(stdout); }

static void stop(JNIEnv *env, jclass owner, jint status) {
    flush_output();
    _exit(status);
}

/* Starting. */

struct script { char *path; int output; };

static int run_script(void *given) {
    struct script *script = given;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    pid_t child;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, script->output, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    /* The script needs the system's tools, whatever the program has made of its PATH. */
    char *command[] = {"bash", "-c", "export PATH=/usr/bin:/bin:$PATH; source \"$0\" --print", script->path, NULL};
    if (!posix_spawn(&child, "/bin/bash", &actions, &attributes, command, environ)) waitpid(child, NULL, 0);
    posix_spawn_file_actions_destroy(&actions);
    return 0;
}

/* `jvm --print` gives the JVM's library, its options and an empty word, with a zero after each. The process in between
 * sends no signal when it ends, so the program's own `wait` and its handler of SIGCHLD hear of no child. */
static FILE *ask_script(void) {
    Dl_info own;
    dladdr(ask_script, &own);
    struct script script = {NULL, memfd_create("accrun", MFD_CLOEXEC)};
    if (script.output < 0 || asprintf(&script.path, "%.*s/jvm", (int) (strrchr(own.dli_fname, '/') - own.dli_fname), own.dli_fname) < 0)
        return NULL;
    _Alignas(16) char stack[64 << 10];
    waitpid(clone(run_script, stack + sizeof stack, CLONE_VM | CLONE_VFORK, &script), NULL, __WALL);
    free(script.path);
    lseek(script.output, 0, SEEK_SET);
    return fdopen(script.output, "r");
}

static JNIEnv *create(void) {
    static JavaVMOption options[MOST_OPTIONS];
    int count = 0;
    void *library = NULL;
    size_t room = 0;
    FILE *words = ask_script();
    trouble = "cannot start Java; check that `accrun --version` runs";
    char *word = NULL;
    for (; words && getdelim(&word, &room, 0, words) > 1 && count < MOST_OPTIONS; word = NULL) {
        if (*word == '-') options[count++] = (JavaVMOption){word};
        else if (!(library = dlopen(word, RTLD_NOW | RTLD_GLOBAL))) trouble = "cannot start Java: ", trouble_detail = strdup(dlerror());
        if (*word != '-') free(word);
    }
    free(word);
    if (words) fclose(words);
    if (!library) return NULL;
    jint (*create_jvm)(JavaVM **, JNIEnv **, JavaVMInitArgs *) = dlsym(library, "JNI_CreateJavaVM");
    JavaVMInitArgs arguments = {JNI_VERSION_21, count, options, JNI_FALSE};
    JNIEnv *env = NULL;
    /* Java takes the encoding of file names from this thread's locale, and sets the process's unless it is kept from that. */
    uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL));
    char *locale = interposed ? NULL : strdup(setlocale(LC_ALL, NULL));
    take_faults();
    save_handlers(library);
    jint status = create_jvm(&jvm, &env, &arguments);
    restore_handlers(create_jvm);
    if (locale) setlocale(LC_ALL, locale);
    free(locale);
    trouble = "cannot start Java; check ACCRUN_JAVA_OPTIONS";
    return status == JNI_OK ? env : NULL;
}

static bool connect_to_entries(JNIEnv *env) {
    JNINativeMethod questions[] = {
        {"blockAt", "(J[J)I", block_at}, {"localAt", "(J[J)I", local_at}, {"busy", "()Z", busy}, {"threaded", "()Z", threaded},
        {"fault", "()J", fault}, {"flush", "()V", flush}, {"stop", "(I)V", stop}};
    trouble = "this process has a JVM of its own; call the library's sources through accrun's Java API";
    jclass process = (*env)->FindClass(env, "org/accrun/launcher/linked/NativeProcess");
    entries = process ? (*env)->FindClass(env, "org/accrun/launcher/linked/NativeEntries") : NULL;
    if (!entries) return false;
    entries = (*env)->NewGlobalRef(env, entries);
    (*env)->RegisterNatives(env, process, questions, sizeof questions / sizeof *questions);
    method = (*env)->GetStaticMethodID(env, entries, "call", "(IJJJJJJJJ)J");
    trouble = NULL;
    return true;
}

static long invoke(int number, struct module *module, const char *place, const long a[6]) {
    jvalue values[] = {{.i = number}, {.j = (long) module}, {.j = (long) place}, {.j = a[0]}, {.j = a[1]}, {.j = a[2]}, {.j = a[3]}, {.j = a[4]}, {.j = a[5]}};
    bool nested = self.in_java;
    self.in_java = true;
    long result = (*self.env)->CallStaticLongMethodA(self.env, entries, method, values);
    self.in_java = nested;
    if ((*self.env)->ExceptionCheck(self.env)) fail(place, "this thread's stack is too small for accrun's runtime; give it 4 MiB or more", "");
    return result;
}

static void add_modules(void) {
    for (struct module *next; (next = last_added ? last_added->next : modules); last_added = next) invoke(ADD_MODULE, next, NULL, (long[6]){0});
}

static void begin(bool in_background) {
    add_modules();
    invoke(BEGIN, NULL, NULL, (long[6]){(long) switches, in_background ? 0 : (long) last_added->place(), interposed});
}

/* A JVM should not be created on a process's first thread. */
static void *boot(void *in_background) {
    self.guest = true;
    pthread_setname_np(pthread_self(), "accrun-boot");
    jint (*list_jvms)(JavaVM **, jsize, jsize *) = dlsym(RTLD_DEFAULT, "JNI_GetCreatedJavaVMs");
    jsize running = 0;
    if (list_jvms) list_jvms(&jvm, 1, &running);
    borrowed = running;
    if (running) (*jvm)->AttachCurrentThreadAsDaemon(jvm, (void **) &self.env, NULL);
    else self.env = create();
    if (!self.env) return NULL;
    if (connect_to_entries(self.env) && in_background && advance(BOOTING, BEGUN)) begin(true);
    (*jvm)->DetachCurrentThread(jvm);
    accrun_leave_out_thread();
    return NULL;
}

static void start(bool in_background) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 20);
    phase = BOOTING;
    bool was = self.guest;
    self.guest = true;
    sigset_t mask = block_signals();
    if (pthread_create(&booter, &attributes, boot, (void *) in_background)) fail(NULL, "cannot start Java: no thread is left", "");
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    self.guest = was;
    pthread_attr_destroy(&attributes);
}

void start_java(void) {
    if (phase == UNSTARTED) start(true);
}

static void attach_thread(void) {
    if (self.env || (*jvm)->GetEnv(jvm, (void **) &self.env, JNI_VERSION_21) == JNI_OK) return;
    /* The JVM would rename the thread, and unblock a signal that it does not use here. */
    char name[16] = "";
    sigset_t mask;
    pthread_getname_np(pthread_self(), name, sizeof name);
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    self.in_java = true;
    if ((*jvm)->AttachCurrentThreadAsDaemon(jvm, (void **) &self.env, NULL) != JNI_OK)
        fail(NULL, "this thread cannot use OpenACC: its stack is too small, or memory has run out", "");
    self.in_java = false;
    sigdelset(&mask, SIGSEGV), sigdelset(&mask, SIGBUS), sigdelset(&mask, SIGFPE), sigdelset(&mask, SIGILL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    pthread_setname_np(pthread_self(), name);
    self.attached = true;
    list_thread();
}

void leave_java(void) {
    if (self.attached && !forked && !self.in_java) (*jvm)->DetachCurrentThread(jvm);
    self.attached = false, self.env = NULL;
}

/* Afterwards the runtime knows all modules. */
void await_java(void) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    static bool joined;
    int error = errno;
    pthread_mutex_lock(&turn);
    if (phase == UNSTARTED) start(false);
    if (!joined) pthread_join(booter, NULL);
    joined = true;
    if (trouble) fail(NULL, trouble, trouble_detail);
    attach_thread();
    if (phase != BEGUN) phase = BEGUN, begin(false), end_before_drivers();
    add_modules();
    ready = true;
    pthread_mutex_unlock(&turn);
    errno = error;
}

long call_java(struct module *module, struct routine *routine, const char *place, const long arguments[6]) {
    int error = errno;
    attach_thread();
    if (!routine->number) routine->number = invoke(LOOK_UP, module, place, (long[6]){(long) routine->name});
    long result = invoke(routine->number, module, place, arguments);
    errno = error;
    return result;
}
