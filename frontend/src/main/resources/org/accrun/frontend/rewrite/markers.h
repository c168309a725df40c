long __accrun_begin(const char *, const long *) __attribute__((nothrow));
void __accrun_end(const long *) __attribute__((nothrow));
void __accrun_directive(const char *, const long *) __attribute__((nothrow));
void *__accrun_use_device(const char *, const long *) __attribute__((nothrow));
void __accrun_region(int, const char *, int, int) __attribute__((nothrow));
void __accrun_loop(int, const char *) __attribute__((nothrow));
void __accrun_loop_shape(int, int, int, int, ...) __attribute__((nothrow));
void __accrun_reduction(int, const char *, const char *, int, void *, long, void *) __attribute__((nothrow));
void __accrun_one_thread(void) __attribute__((nothrow));
