/* Starts the JVM in this process. Unlike java.exe, that keeps every letter of the arguments, and lets faults.c have a hook. */
#include "command.h"

#include <jni.h>

static JavaVMOption *options;
static int option_count;

void add_option(const char *option) {
    options = realloc(options, (option_count + 1) * sizeof *options);
    options[option_count++] = (JavaVMOption){(char *)option};
}

static HMODULE load_jvm(void) {
    /* The system may lack these, and does not look for them beside the JVM. */
    LoadLibraryA(expand("%ACCRUN_HOME%\\runtime\\bin\\vcruntime140.dll"));
    LoadLibraryA(expand("%ACCRUN_HOME%\\runtime\\bin\\vcruntime140_1.dll"));
    LoadLibraryA(expand("%ACCRUN_HOME%\\runtime\\bin\\msvcp140.dll"));
    HMODULE jvm = LoadLibraryA(expand("%ACCRUN_HOME%\\runtime\\bin\\server\\jvm.dll"));
    if (!jvm) fail("cannot load Java from %ACCRUN_HOME%\\runtime; unpack the whole of the archive");
    return jvm;
}

/* A JVM that has given up once would wait for ever, at its exit, for the end of its own report. */
static void JNICALL halt(JNIEnv *java, jclass class, jint status) {
    if (jvm_has_given_up()) fflush(NULL), TerminateProcess(GetCurrentProcess(), status);
    ((void (*)(jint))GetProcAddress(GetModuleHandleA("jvm.dll"), "JVM_Halt"))(status);
}

_Noreturn void run_java(const char *class_name, int count, wchar_t **arguments) {
    add_option("abort");
    options[option_count - 1].extraInfo = on_jvm_abort;
    JavaVMInitArgs settings = {JNI_VERSION_21, option_count, options};
    JavaVM *jvm;
    JNIEnv *java;
    __typeof__(JNI_CreateJavaVM) *create = (void *)GetProcAddress(load_jvm(), "JNI_CreateJavaVM");
    if (create(&jvm, (void **)&java, &settings) != JNI_OK) fail("Java does not start; check ACCRUN_JAVA_OPTIONS");
    (*java)->RegisterNatives(java, (*java)->FindClass(java, "java/lang/Shutdown"), &(JNINativeMethod){"halt0", "(I)V", halt}, 1);

    jobjectArray words = (*java)->NewObjectArray(java, count, (*java)->FindClass(java, "java/lang/String"), NULL);
    for (int i = 0; i < count; i++)
        (*java)->SetObjectArrayElement(java, words, i, (*java)->NewString(java, arguments[i], wcslen(arguments[i])));
    jclass class = (*java)->FindClass(java, class_name);
    jmethodID main = class ? (*java)->GetStaticMethodID(java, class, "main", "([Ljava/lang/String;)V") : NULL;
    if (main) (*java)->CallStaticVoidMethod(java, class, main, words);
    /* Each `main` ends the process itself. */
    (*java)->ExceptionDescribe(java);
    exit(1);
}
