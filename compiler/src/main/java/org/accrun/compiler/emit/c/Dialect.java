package org.accrun.compiler.emit.c;

import java.util.Locale;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;

/** A language for kernel text, and the spellings in which they differ. */
public enum Dialect {
    CUDA,
    OPENCL,
    /** C for the host's own cores, with the extensions that clang and GCC share. It needs no header. */
    CPU;

    /** The types that every text begins with. Memory is untyped, so each of them may alias the others. */
    String typedefs(boolean doubles) {
        String wide = pick("long long", "long");
        StringBuilder text = new StringBuilder();
        if (this == OPENCL && doubles) {
            text.append("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
        }
        text.append(this == CPU ? CpuEntry.DEFINITIONS : "");
        text.append("""
                #define UNTYPED __attribute__((may_alias))
                typedef signed char UNTYPED i8;
                typedef unsigned char UNTYPED u8;
                typedef short UNTYPED i16;
                typedef unsigned short UNTYPED u16;
                typedef int UNTYPED i32;
                typedef unsigned int UNTYPED u32;
                """);
        text.append("typedef " + wide + " UNTYPED i64;\ntypedef unsigned " + wide + " UNTYPED u64;\n");
        text.append("typedef float UNTYPED f32;\n");
        return text + (doubles ? "typedef double UNTYPED f64;\n" : "");
    }

    /** The definition of a vector of 16 bytes, whose lanes are called x, y, z and w. */
    String vectorTypedef(Type element, String name) {
        String builtIn =
                switch (element) {
                    case I32 -> "int4";
                    case F32 -> "float4";
                    case I64 -> pick("longlong2", "long2");
                    case F64 -> "double2";
                    default -> throw new IllegalArgumentException("no vector of " + element);
                };
        return "typedef " + builtIn + pick(" ", " UNTYPED ") + name + ";";
    }

    String type(Type type) {
        return switch (type) {
            case BOOL -> "bool";
            case I8, I16, I32, I64 -> "i" + type.bits();
            case F32, F64 -> "f" + type.bits();
            case PTR, PRIVATE_PTR, GROUP_PTR -> pointerTo("char", type);
            case F80 -> throw new IllegalArgumentException("a kernel has no F80");
        };
    }

    /** A pointer to {@code pointee} in the memory that the pointer type {@code space} addresses. */
    String pointerTo(String pointee, Type space) {
        String qualifier = space == Type.PTR ? "__global " : space == Type.GROUP_PTR ? "__local " : "";
        return pick("", qualifier, "") + pointee + "*";
    }

    /** The same bits as another type of their size. One of the two types is an integer. */
    String reinterpret(Type from, Type to, String operand) {
        if (from == to) {
            return operand;
        }
        if (from.isPointer() || to.isPointer()) {
            // Not __cvta_global_to_generic: NVRTC 13.0 never ends if a loop carries its result, as in p = p->next.
            return "(" + type(to) + ")" + operand;
        }
        if (this == CPU) {
            return "((union { " + type(from) + " from; " + type(to) + " to; }){" + operand + "}).to";
        }
        String function =
                switch (to) {
                    case I32 -> pick("__float_as_int", "as_int");
                    case F32 -> pick("__int_as_float", "as_float");
                    case I64 -> pick("__double_as_longlong", "as_long");
                    case F64 -> pick("__longlong_as_double", "as_double");
                    default -> throw new IllegalArgumentException("cannot reinterpret " + from + " as " + to);
                };
        return function + "(" + operand + ")";
    }

    String query(Expr.Question question) {
        return switch (question) {
            case THREAD_INDEX -> pick("threadIdx.x", "get_local_id(0)", "0");
            case GROUP_INDEX -> pick("blockIdx.x", "get_group_id(0)", "group_index");
            case GROUP_COUNT -> pick("gridDim.x", "get_num_groups(0)", "group_count");
            case DEVICE_TYPE -> throw new IllegalArgumentException("a kernel does not ask for its device's type");
        };
    }

    String mathFunction(MathFunction function, Type type) {
        boolean wide = type.bytes() == 8;
        return switch (function) {
            case FNEG -> "-";
            case POPULATION_COUNT ->
                pick(
                        wide ? "(i64)__popcll" : "__popc",
                        "popcount",
                        wide ? "(i64)__builtin_popcountll" : "__builtin_popcount");
            case LEADING_ZEROS ->
                pick(wide ? "(i64)__clzll" : "__clz", "clz", wide ? "leading_zeros_64" : "leading_zeros_32");
            default -> libm(function.name(), type);
        };
    }

    String libm(String name, Type type) {
        return pick("", "", "__builtin_")
                + name.toLowerCase(Locale.ROOT)
                + (this != OPENCL && type == Type.F32 ? "f" : "");
    }

    String longSuffix() {
        return pick("LL", "L");
    }

    String barrier() {
        return pick("__syncthreads();", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
    }

    String groupStorage() {
        return pick("__shared__ ", "__local ", "");
    }

    String restrict() {
        return pick(" __restrict__", " restrict");
    }

    String functionPrefix() {
        return pick("static __device__ ", "static ");
    }

    /** {@code threads} are those that a unit is to have room for, or 0. */
    String kernelPrefix(int groupSize, int threads) {
        String resident = threads > 0 ? ", " + Math.max(1, threads / groupSize) : "";
        return pick(
                "extern \"C\" __global__ void __launch_bounds__(" + groupSize + resident + ")",
                "__kernel __attribute__((reqd_work_group_size(" + groupSize + ", 1, 1))) void",
                "static __attribute__((noinline)) void");
    }

    /**
     * What a kernel does first. From Hopper on it may be started before the one ahead of it has ended, and waits for that here.
     * Compilers move a load through a restrict pointer across the wait, but not across an exit that they cannot foresee.
     *
     * @param brief it lets the next kernel start at once, if it leaves room on the units
     */
    String prologue(boolean brief) {
        String release = """
                if (gridDim.x * blockDim.x <= 65536) asm volatile("griddepcontrol.launch_dependents;");
            """;
        return pick("#if __CUDA_ARCH__ >= 900\n" + (brief ? release : "") + """
                asm volatile("griddepcontrol.wait;" ::: "memory");
                if (clock64() == -1) return;
            #endif
            """, "");
    }

    /** {@code plain} serves both that are C. */
    private String pick(String cuda, String plain) {
        return pick(cuda, plain, plain);
    }

    private String pick(String cuda, String opencl, String cpu) {
        return switch (this) {
            case CUDA -> cuda;
            case OPENCL -> opencl;
            case CPU -> cpu;
        };
    }
}
