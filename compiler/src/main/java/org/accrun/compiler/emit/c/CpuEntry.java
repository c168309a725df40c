package org.accrun.compiler.emit.c;

import java.util.StringJoiner;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Type;

/** What surrounds a kernel in {@link Dialect#CPU}, which has no driver to pass its arguments or to catch its faults. */
public final class CpuEntry {
    /**
     * The function to call for each group: {@code bool (const i64 *arguments, i32 group, i32 groups)}. It gives false if an access failed.
     */
    public static final String NAME = "accrun_run_group";

    static final String DEFINITIONS = """
            #ifdef __clang__
            #define ITERATIONS_DO_NOT_MEET _Pragma("clang loop vectorize(assume_safety)")
            #else
            #define ITERATIONS_DO_NOT_MEET _Pragma("GCC ivdep")
            #endif
            #define bool _Bool
            #define true 1
            #define false 0
            #define min(a, b) ({ __auto_type left = (a); __auto_type right = (b); left < right ? left : right; })
            #define max(a, b) ({ __auto_type left = (a); __auto_type right = (b); left > right ? left : right; })
            static int leading_zeros_32(unsigned x) { return x ? __builtin_clz(x) : 32; }
            static long leading_zeros_64(unsigned long x) { return x ? __builtin_clzl(x) : 64; }
            static __thread struct { int index, count; void *resume[5]; } group;
            #define group_index group.index
            #define group_count group.count
            """;

    private CpuEntry() {}

    /** The signal handlers of the distribution call the second function, when a fault is in a library that has it. */
    static String around(String entry, Kernel kernel, Preamble preamble) {
        StringJoiner arguments = new StringJoiner(",\n        ");
        for (int i = 0; i < kernel.parameters().size(); i++) {
            Type type = kernel.parameters().get(i).variable().type();
            String word = "arguments[" + i + "]";
            arguments.add(
                    type.isFloat()
                            ? Dialect.CPU.reinterpret(Type.integer(type.bytes()), type, word)
                            : "(" + preamble.type(type) + ")" + word);
        }
        return "\nbool " + NAME + "(const i64 *arguments, i32 index, i32 count) {\n"
                + """
                    group.index = index;
                    group.count = count;
                    if (__builtin_setjmp(group.resume)) return false;
                """
                + "    " + entry + "(\n        " + arguments + ");\n"
                + """
                    return true;
                }

                void accrun_leave_group(void) {
                    __builtin_longjmp(group.resume, 1);
                }
                """;
    }
}
