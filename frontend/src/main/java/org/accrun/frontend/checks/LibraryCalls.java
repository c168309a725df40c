package org.accrun.frontend.checks;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.frontend.elf.BuiltIns;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Metadata;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Value;
import org.accrun.frontend.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** What the functions that a program only declares do with the memory that they are given. */
final class LibraryCalls {
    /** These keep no pointer, follow none, and write through none. */
    private static final Pattern READING = Pattern.compile(
            "v?[fd]?printf|__[fd]?printf_chk|f?put(s|c|char|ws|wc)(_unlocked)?|perror|(str|wcs)n?(len|cmp|casecmp|coll|dup|r?chr|str|c?spn|pbrk)"
                    + "|w?memr?chr|wmemcmp|ato(f|i|l|ll)|f?open(64)?|fdopen|freopen|popen|system|getenv|setenv|remove|rename|unlink|mkdir|chdir|access"
                    + "|f?close|pclose|fflush|feof|ferror|clearerr|fileno|rewind|f?seeko?|ftello?|f?getc(_unlocked)?|ungetc|opendir|readdir|closedir"
                    + "|v?(warn|err)x?|__assert_fail|realloc|malloc_usable_size|nanf?|setlocale|localtime|gmtime|ctime|asctime|dlopen|dlsym|dlclose"
                    + "|__dynamic_cast|__cxa_.*|atexit|at_quick_exit|signal|_Unwind_.*|_ZNK?St3__113basic_ostream.*");

    /** These keep no pointer and follow none. */
    private static final Pattern WRITING = Pattern.compile(
            "(v?(s|sn|as)|sw)printf|__v?sn?printf_chk|(__isoc\\d+_)?(v?[fs]?scanf|(str|wcs)to(d|f|ld|u?ll?|[ui]max))|(str|stp|wcs)n?(cpy|cat)|strxfrm|strerror_r"
                    + "|w?mem(cpy|move|set|ccpy|pcpy)|bzero|bcopy|fgets|getline|getdelim|qsort|bsearch|posix_memalign|rand_r|[ejn]rand48|([dejlmns]rand|seed|lcong)48_r"
                    + "|(frexp|modf|sincos|remquo|lgamma)[fl]?(_r)?|time|times|gettimeofday|clock_get(time|res)|timespec_get|getrusage|[gs]etrlimit"
                    + "|mktime|strftime|(localtime|gmtime)_r|[fl]?stat(64)?|getcwd|gethostname|uname|realpath|mkstemp|pipe|f[gs]etpos|sig(action|(empty|fill|add|del)set)"
                    + "|getopt(_long)?|mb(r?len|r?towc|stowcs|sinit)|wcr?tomb|nanosleep|clock_nanosleep|munmap|__atomic_.*|pthread_(create|join|attr_\\w+|key_create)"
                    + "|_?(_sig|sig)?(set|long)jmp|__longjmp_chk|ftime|_Z(T[hv][\\dn_]+)?N?[KO]?(S[tabsiod]|9__gnu_cxx|10__cxxabiv1).*");

    /** These use their arguments after other threads have run, so what those lie in cannot be watched. */
    private static final Pattern SYNCHRONISING = Pattern.compile(
            "pthread_(mutex|cond|barrier|rwlock|spin|once).*|(sem|mtx|cnd)_(init|destroy|post|getvalue|signal|broadcast|(try|timed|un)?(wait|lock))"
                    + "|_ZNK?St3__1\\d+\\w*(mutex|condition_variable|atomic_(wait|notify|monitor)|call_once).*"
                    + "|_ZNSt(18condition_variable|28__atomic_futex_unsigned_base).*|omp_\\w+_lock(_with_hint)?");

    /** With these, one thread wakes another or waits for it, through a descriptor or a signal. */
    private static final Pattern SIGNALLING = Pattern.compile(
            "(read|write)v?|(send|recv)(to|from|msg)?|eventfd_(read|write)|p?(poll|select)|epoll_p?wait|close|shutdown|(pthread_)?kill|sig(timed)?wait(info)?");

    /** So it may with these, if the program makes streams of descriptors. */
    private static final Pattern STREAMING = Pattern.compile(
            "(__isoc\\d+_)?(v?f(printf|scanf)|f(flush|close|read|write|put[cs]|get[cs])|(put|get)c|getline)");

    private static final Pattern WAITING = Pattern.compile(
            "pthread_(join|barrier_wait|cond_(timed|clock)?wait)|sem_(timed)?wait|u?sleep|(clock_)?nanosleep|pause"
                    + "|_ZNSt3__1(6thread4join|18condition_variable(4wait|15__do_timed_wait)|11this_thread9sleep_for|17__assoc_sub_state(4wait|10__sub_wait)).*"
                    + "|_ZNSt(6thread4join|18condition_variable4wait|28__atomic_futex_unsigned_base\\d+_M_futex_wait).*|thrd_(join|sleep)|cnd_(timed)?wait");

    /** No other thread's directive is ordered by these, and they call nothing back. */
    private static final Pattern QUIET = Pattern.compile(
            "llvm\\..*|_FortranA(Mod.*|.?[pP]ow.*|CharacterCompare.*)|__accrun_(local|surrogate|unwatched_new)|__ubsan_handle_.*|(m|c|re|aligned_)alloc|free|posix_memalign|_Z(n[wa]|d[la]).*|v?(f|s|sn)?printf|f?put(s|c|char)|w?mem\\w+|bcmp|str\\w+|ato\\w+"
                    + "|\\w*rand\\w*|(sincos|exp10|logb|frexp|ldexp|modf|ll?(round|rint))[fl]?"
                    + "|(is|to)(upper|lower|alpha|alnum|digit|space)|__errno_location|__(mul|div)[sdx]c3|abort|__assert_fail|__cxa_(allocate_exception|free_exception|throw|rethrow|begin_catch|end_catch)"
                    + "|__dynamic_cast|_ZSt9terminatev|_ZSt\\d+__throw_.*|_ZNK?St3__1(12basic_string|12__next_prime|6__sort|9to_string).*|_ZNSt(11logic|13runtime)_error.*"
                    + "|_ZNK?St(7__cxx1112basic_string|8__detail(15_List_node_base|20_Prime_rehash_policy)).*|_ZSt(\\d+_Rb_tree_|11_Hash_bytes).*");

    private static final Pattern RUNTIME = Pattern.compile(
            "llvm\\..*|(__accrun|__kmpc|__ubsan|__asan|__sanitizer|__cyg_profile)_.*|_ZSt18_Rb_tree_(in|de)crement.*|free|_Z(n[wa]|d[la]).*|pthread_([gs]etspecific|exit)|__gxx_personality_v0");

    /** The compiler's and the C library's own names, which those of Fortran's modules only resemble. */
    private static final Pattern RESERVED = Pattern.compile("__(?!\\w+_MOD_).*");

    /** Their last two parameters are a format and a {@code va_list}. */
    private static final Pattern TAKING_LIST =
            Pattern.compile("(__isoc\\d+_|__)?v((f|d|s|sn|as)?printf(_chk)?|[fs]?scanf|(warn|err)x?)");

    /** With this conversion, {@code printf} writes through an argument. */
    private static final Pattern COUNTING = Pattern.compile("%[hljzt]*n");

    private static final Pattern OF_CXX_LIBRARY = Pattern.compile("@_Z(T|N?S[tsiod]).*");

    private final LlvmModule unoptimised;
    private final Map<String, Boolean> leaking = new HashMap<>();

    /** Native code and the program share a variable that may hold a pointer. */
    private final boolean sharesPointers;

    /** {@code unoptimised} still has the types of the functions that it declares. */
    LibraryCalls(LlvmModule unoptimised, boolean sharesPointers) {
        this.unoptimised = unoptimised;
        this.sharesPointers = sharesPointers;
    }

    /** Whether a variable may hold a pointer, and belongs to another file that is not the system's. */
    static boolean isForeignPointer(LlvmGlobal global) {
        return global.initializer().isEmpty() && isSharedPointer(global) && isForeign(Names.plain(global.name()));
    }

    /** Whether a variable may hold a pointer, and another file may set it or follow it. */
    static boolean isSharedPointer(LlvmGlobal global) {
        return !global.isLocal()
                && holdsPointer(global.type())
                && !global.name().startsWith("@llvm.")
                && !OF_CXX_LIBRARY.matcher(global.name()).matches()
                && !global.name().contains("mpi_");
    }

    /** Whether a function hands the pointers that it is given to no code of the program's. */
    static boolean keepsToItself(String name) {
        return name.startsWith("llvm.")
                || (isListed(name) && !name.equals("pthread_create") && !FortranCalls.isOwn(name));
    }

    static boolean isQuiet(String name) {
        return (QUIET.matcher(name).matches() || MathFunction.isInLibm(name)) && !isForeign(name);
    }

    private static boolean isOfRuntime(String name) {
        return RUNTIME.matcher(name).matches() || (BuiltIns.isRoutine(name) && !name.endsWith("_lock"));
    }

    /** Whether it comes from a library of the user's. */
    static boolean isForeign(String name) {
        return !isOfRuntime(name) && !isListed(name) && !RESERVED.matcher(name).matches() && !Sysroot.defines(name);
    }

    private static boolean isListed(String name) {
        return FortranCalls.isOwn(name)
                || READING.matcher(name).matches()
                || WRITING.matcher(name).matches()
                || SYNCHRONISING.matcher(name).matches();
    }

    /** Whether a pointer to the function must be told from one to the program's own. */
    static boolean touchesMemory(LlvmFunction function) {
        String name = Names.plain(function.name());
        return isForeign(name)
                || (!isOfRuntime(name)
                        && !name.startsWith("_Z")
                        && !name.startsWith("__cxa_")
                        && !name.endsWith("close")
                        && function.signature().parameters().stream()
                                .anyMatch(parameter -> isPointer(parameter.value())));
    }

    /** {@code module} holds the call. */
    List<Effect> effects(String name, Instruction call, LlvmModule module) {
        List<Value> arguments = call.arguments();
        List<Effect> effects = new ArrayList<>(sized(name.replaceFirst("^llvm\\.(mem[a-z]+)\\..*", "$1"), arguments));
        if (SIGNALLING.matcher(name).matches()
                || (unoptimised.function("@fdopen").isPresent()
                        && STREAMING.matcher(name).matches())) {
            boolean known = !effects.isEmpty();
            effects.add(new Effect.Publishes());
            if (known) {
                return effects;
            }
        } else if (name.startsWith("llvm.masked.") || name.startsWith("llvm.x86.")) {
            return ofVectors(name, call);
        } else if (FortranCalls.isOwn(name)) {
            return FortranCalls.effects(name, arguments);
        } else if (MpiCalls.isOwn(name)) {
            return MpiCalls.effects(name, arguments);
        } else if (!effects.isEmpty() || isOfRuntime(name)) {
            return effects;
        }
        if (arguments.stream().anyMatch(argument -> isForeignFunction(argument, module))) {
            arguments.stream()
                    .filter(LibraryCalls::isPointer)
                    .forEach(pointer -> effects.add(new Effect.Escape(pointer)));
            effects.add(new Effect.Unchecked(true));
            return effects;
        }
        List<Value> pointers = (name.equals("pthread_create") ? arguments.subList(0, 1) : arguments)
                .stream().filter(LibraryCalls::isPointer).toList();
        if (SYNCHRONISING.matcher(name).matches()) {
            pointers.forEach(pointer -> effects.add(new Effect.Escape(pointer)));
            effects.add(new Effect.Publishes());
        } else if (isListed(name)) {
            boolean reads = READING.matcher(name).matches() && !(name.contains("printf") && counts(pointers, module));
            effects.addAll(touching(pointers, reads ? Effect.READ : Effect.WRITE));
            if (TAKING_LIST.matcher(name).matches() && arguments.size() >= 2) {
                effects.add(new Effect.TouchListed(
                        arguments.get(arguments.size() - 2), arguments.getLast(), name.endsWith("scanf")));
            }
            call.parameters().stream()
                    .filter(parameter -> name.contains("St3__112basic_string")
                            && parameter.dereferenceable() > 0
                            && parameter.dereferenceable() <= 32)
                    .forEach(string -> effects.add(new Effect.TouchBehind(string.value(), string.dereferenceable())));
            if (name.contains("_List_node_base")) {
                pointers.forEach(node -> effects.add(new Effect.TouchBehind(node, 2 * Long.BYTES)));
            }
        } else if (isForeign(name) || !pointers.isEmpty()) {
            effects.addAll(escaping(arguments));
            effects.add(new Effect.Unchecked(leaks(name)));
        }
        if (WAITING.matcher(name).matches()) {
            effects.add(new Effect.Waits());
        }
        return effects;
    }

    /** A vector's store may leave lanes out, so it never overwrites. */
    private static List<Effect> ofVectors(String name, Instruction call) {
        List<Value> arguments = call.arguments();
        if (!name.startsWith("llvm.masked.")) {
            return touching(arguments, Effect.WRITE);
        }
        boolean stores = call.type().equals(LlvmType.Primitive.VOID);
        LlvmType data = stores ? arguments.getFirst().type() : call.type();
        Value address = arguments.get(stores ? 1 : 0);
        int access = stores ? Effect.WRITE : Effect.READ;
        return List.of(
                isPointer(address)
                        ? new Effect.Touch(address, Sum.of(data.bytes()), access)
                        : new Effect.TouchLanes(address, data.member(0).bytes(), access));
    }

    /** Such as what {@code qsort} or {@code pthread_create} is to call. */
    private static boolean isForeignFunction(Value value, LlvmModule module) {
        return value instanceof Value.Global(String name)
                && module.function(name).isPresent()
                && !module.defines(name)
                && isForeign(Names.plain(name));
    }

    private static boolean counts(List<Value> arguments, LlvmModule module) {
        return arguments.stream()
                .flatMap(argument -> module.string(argument).stream())
                .anyMatch(format -> COUNTING.matcher(new String(format, StandardCharsets.ISO_8859_1))
                        .find());
    }

    /** A number of 64 bits may be an address too. */
    static List<Value> addresses(List<Value> arguments) {
        return arguments.stream()
                .filter(argument -> isPointer(argument)
                        || ((argument instanceof Value.Local || argument instanceof Value.Computed)
                                && Sweep.bits(argument.type()) == Long.SIZE))
                .toList();
    }

    static List<Effect> escaping(List<Value> arguments) {
        return addresses(arguments).stream().<Effect>map(Effect.Escape::new).toList();
    }

    static List<Effect> touching(List<Value> arguments, int access) {
        return arguments.stream()
                .filter(LibraryCalls::isPointer)
                .<Effect>map(pointer -> new Effect.TouchBlock(pointer, access))
                .toList();
    }

    /** The functions that are told how many bytes they touch. */
    private static List<Effect> sized(String name, List<Value> arguments) {
        if (arguments.size() < 3 || !(number(arguments.get(2)) instanceof Sum count)) {
            return List.of();
        }
        Value first = arguments.getFirst();
        Value second = arguments.get(1);
        return switch (name) {
            case "memcpy", "memmove" ->
                List.of(new Effect.Touch(second, count, Effect.READ), new Effect.Touch(first, count, Effect.OVERWRITE));
            case "memset" -> List.of(new Effect.Touch(first, count, Effect.OVERWRITE));
            case "memcmp", "bcmp" ->
                List.of(new Effect.Touch(first, count, Effect.READ), new Effect.Touch(second, count, Effect.READ));
            case "write", "pwrite", "pwrite64" -> List.of(new Effect.Touch(second, count, Effect.READ));
            case "read", "pread", "pread64" -> List.of(new Effect.Touch(second, count, Effect.WRITE));
            case "fwrite", "fread" ->
                number(second) instanceof Sum size
                        ? List.of(new Effect.Touch(
                                first, size.times(count), name.equals("fwrite") ? Effect.READ : Effect.WRITE))
                        : List.of();
            default -> List.of();
        };
    }

    private static @Nullable Sum number(Value value) {
        return value instanceof Value.Int constant
                ? Sum.of(constant.value())
                : value instanceof Value.Local && Sweep.bits(value.type()) > 0
                        ? Sum.of(new Sum.Leaf(value, false))
                        : null;
    }

    static boolean isPointer(Value value) {
        return value.type().equals(LlvmType.Primitive.POINTER);
    }

    /** Whether some call of the function may let it reach memory other than what its arguments point into. */
    boolean mayLeak(String name) {
        return leaks(name)
                || (!MpiCalls.isOwn(name)
                        && unoptimised.function("@" + name).stream()
                                .flatMap(declared -> declared.signature().parameters().stream())
                                .anyMatch(parameter ->
                                        Sweep.bits(parameter.value().type()) == Long.SIZE));
    }

    /** Whether a function's prototype lets it reach memory other than what its arguments point into. */
    private boolean leaks(String name) {
        return leaking.computeIfAbsent(name, _ -> {
            if (MpiCalls.isOwn(name)) {
                return false;
            }
            LlvmFunction declared = unoptimised.function("@" + name).orElse(null);
            if (declared == null || declared.signature().variadic() || (sharesPointers && isForeign(name))) {
                return true;
            }
            Metadata types = declared.subprogram().node("type").node("types");
            return types.exists()
                    ? types.nodes().stream().anyMatch(type -> ParameterTypes.leadsToPointers(type, isForeign(name)))
                    : declared.signature().types().stream().anyMatch(LibraryCalls::holdsPointer);
        });
    }

    private static boolean holdsPointer(LlvmType type) {
        return switch (type) {
            case LlvmType.Struct struct -> struct.fields().stream().anyMatch(LibraryCalls::holdsPointer);
            case LlvmType.Sequence sequence -> holdsPointer(sequence.element());
            default -> type.equals(LlvmType.Primitive.POINTER);
        };
    }
}
