package org.accrun.backend.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.text.IrParser;

/** Kernels for {@link Differential}. Their results do not depend on the order of their threads. */
public final class SampleKernels {
    private static final String CONTROL = """
            kernel control(out:ptr, in:ptr, flag:bool, b:i8, s:i16, n:i32, l:i64, f:f32, d:f64) group 256 {
              t = group_index() * 256 + thread_index()
              at = out + sext<i64>(t) * 64
              sum = 0
              i = 0
              loop L1 @"odd \\"name\\"\\n??/.c":3:1 {
                i = i + 1
                if i > (t & 15) { break L1 }
                j = 0
                loop L2 {
                  j = j + 1
                  block L3 {
                    if j == 2 { break L3 }
                    if j == 3 { continue L2 }
                    if j > i { continue L1 }
                    if i * j == 42 { break L1 }
                    if j == 9 { break L2 }
                    sum = sum * 3 + j
                  }
                  sum = sum + 1
                }
                sum = sum ^ i
              }
              for k = 0 to (i32[in + sext<i64>(t) * 4] & 7) step 2 { sum = sum + k }
              "int":i32 = call "a name"(sum, at)
              "M_PI":i32 = "int" + group_count()
              i32[at] = "M_PI"
              i8[at + 8] = select(flag, b, 1:i8)
              i16[at + 10] = s
              i32[at + 12] = n
              i64[at + 16] = l
              f32[at + 24] = f
              f64[at + 32] = d
              if (t & 1) == 1 { return }
              i32[at + 40] = 1
            }
            function "a name"(x:i32, p:ptr): i32 {
              if x < 0 { return 7 }
              call dot(p + 4, x)
              return x + thread_index()
            }
            function dot(p:ptr, x:i32) {
              i32[p] = x * x
            }
            """;

    private static final String MEMORY = """
            kernel memory(out:ptr align 16 unaliased, in:ptr align 16 readonly unaliased) group 256 {
              array own:private_ptr 64
              t = sext<i64>(group_index() * 256 + thread_index())
              at = out + t * 80
              other = at + (i64[in + t * 8] & 0)
              f64[at] = 1.5
              i32[other + 4] = 1074266112
              f64[at + 8] = f64[at] + 1.0
              for k = 0L to 16 step 1 { i32[own + k * 4] = i32[in + (t * 16 + k) * 4] }
              i16[at + 16] = i16[own + (t & 31) * 2]
              i8[at + 18] = i8[own + (t & 63)]
              ptr[at + 24] = in + t * 8
              i64[at + 24] = i64[ptr[other + 24]] + (bits<i64>(at + 8) - bits<i64>(out))
              i32[at + 20] = select(ult(at, at + 4) & at != 0:ptr, 1, 2) + i32[bits<ptr>(bits<i64>(in) + 4)]
              w = i32[in + t * 16]; x = i32[in + t * 16 + 4]; y = i32[in + (t * 4 + 2) * 4]; z = i32[in + t * 16 + 12]
              i32[at + 32] = z; i32[at + 36] = y; i32[at + 40] = x; i32[at + 44] = w
              f64[at + 48] = stof<f64>(w); f64[at + 56] = stof<f64>(x)
              u = i64[in + t * 8]; v = i64[in + t * 8 + 8]
              i64[at + 72] = u - v
            }
            """;

    private static final String GROUPS = """
            kernel barriers(out:ptr align 16 unaliased, in:ptr align 16 readonly unaliased) group 256 {
              array tile:group_ptr 2048
              t = sext<i64>(thread_index())
              mine = out + (sext<i64>(group_index()) * 256 + t) * 8
              i64[tile + t * 8] = i64[in + t * 8] * sext<i64>(group_index() + 1)
              half = 128L
              loop L1 {
                barrier
                if half == 0 { break L1 }
                if t < half { call add(tile + t * 8, tile + (t + half) * 8) }
                half = half >> 1
              }
              i64[mine] = 5
              barrier
              i64[mine + ((t ^ 255) - t) * 8] = i64[tile] + t
              barrier
              i64[mine + 8192] = i64[mine]
            }
            function add(to:group_ptr, from:group_ptr) {
              i64[to] = i64[to] + i64[from]
            }
            """;

    /** Inner loops that are alike for all threads, in outer loops that are not. */
    private static final String TRIPS = """
            kernel trips(out:ptr, in:ptr, n:i32) group 64 {
              array tile:group_ptr 256
              t = thread_index()
              sum = 0
              for i = t to 100 step 64 {
                for k = 0 to (n & 7) +! 2 step 1 { sum = sum ^ i32[in + sext<i64>(i *! 8 +! k) * 4] }
              }
              for j = t & 3 to 9 step 4 {
                m = 0
                loop L1 { if m > (n & 3) { break L1 }; sum = (sum >> 1) ^ i32[in + sext<i64>(j +! m) * 4]; m = m +! 1 }
              }
              i32[tile + sext<i64>(t) * 4] = sum
              barrier
              i32[out + sext<i64>(group_index() *! 64 +! t) * 4] = i32[tile + sext<i64>(t ^ 1) * 4]
            }
            """;

    /** Threads part after the barriers of a branch that not every group takes. */
    private static final String BRANCHES = """
            kernel branches(out:ptr unaliased, in:ptr readonly unaliased) group 16 {
              array cells:group_ptr 64
              t = thread_index()
              g = sext<i64>(group_index() *! 16 +! t)
              mine = out + g * 64
              x = i32[in + g * 4] & 255; y = t
              if group_index() != 1 {
                i32[cells + sext<i64>(t) * 4] = x
                barrier
                y = i32[cells + sext<i64>(t ^ 13) * 4]
                barrier
                if y > 99 { i32[mine] = y }
              }
              if x < y { i32[mine + 8] = x }
              i32[mine + 32] = x; i32[mine + 36] = y
            }
            """;

    private static final String SHUFFLES = """
            kernel shuffles(out:ptr, in:ptr) group 64 {
              t = sext<i64>(group_index() * 64 + thread_index())
              at = out + t * 32
              l = shuffle i64[in + t * 8], 16; i64[at] = l
              d = shuffle stof<f64>(t), 1; f64[at + 8] = d
              f = shuffle stof<f32>(t), 2; f32[at + 16] = f
              n = shuffle i32[in + t * 8], 4; i32[at + 20] = n
              b = shuffle i8[in + t], 8; i8[at + 24] = b
              c = shuffle i8[in + t] < 0, 8; i8[at + 25] = zext<i8>(c)
            }
            """;

    private static final String RECURSION = """
            kernel recursion(out:ptr, in:ptr) group 32 {
              r:i32 = call even(thread_index() * 4)
              i32[out + sext<i64>(group_index() * 32 + thread_index()) * 4] = r
            }
            function even(n:i32): i32 {
              if n <= 0 { return 1 }
              r:i32 = call odd(n - 1)
              return r * r + n
            }
            function odd(n:i32): i32 {
              r:i32 = call even(n - 1)
              return r ^ (r >> 3)
            }
            """;

    private SampleKernels() {}

    public static List<Kernel> all() {
        return Stream.of(CONTROL, MEMORY, GROUPS, TRIPS, BRANCHES, SHUFFLES, RECURSION, atomics(), deep())
                .map(IrParser::parseKernel)
                .toList();
    }

    public static boolean suits(Kernel kernel, Target target) {
        return switch (kernel.name()) {
            case "shuffles" -> target.warpSize() > 0;
            case "recursion" -> target.recursion();
            default -> true;
        };
    }

    /** Each operation has a cell of 8 bytes in each memory. Narrow ones work in its second half-word. */
    private static String atomics() {
        StringBuilder shared = new StringBuilder();
        StringBuilder alone = new StringBuilder();
        int cell = 0;
        for (String type : List.of("i8", "i16", "i32", "i64", "f32", "f64")) {
            boolean integer = type.startsWith("i");
            String value = integer ? type + "[in + t * 8]" : "stof<" + type + ">(t)";
            int skew = type.equals("i8") ? 3 : type.equals("i16") ? 2 : 0;
            for (String op : integer ? "add and or xor smin smax umin umax".split(" ") : new String[] {"add"}) {
                shared.append("unread_%s = atomic %s %s[out + %d], %s\n".formatted(type, op, type, cell + skew, value));
                shared.append(
                        "unread_%s = atomic %s %s[tile + %d], %s\n".formatted(type, op, type, cell + skew, value));
                alone.append("unread_%s = atomic %s %s[own + %d], %s\n".formatted(type, op, type, skew, value));
                cell += 8;
            }
            for (String memory : List.of("mine", "slot", "own")) {
                String place = "%s[%s + %d]".formatted(type, memory, skew);
                alone.append(exchanges(type, place, value, integer));
            }
        }
        return """
                kernel atomics(out:ptr, in:ptr) group 64 {
                  array tile:group_ptr 1024
                  array own:private_ptr 8
                  t = sext<i64>(thread_index())
                  g = sext<i64>(group_index())
                  mine = out + 8192 + (g * 64 + t) * 16
                  slot = tile + 512 + t * 8
                  i64[tile + t * 8] = 0; i64[slot] = 0; i64[own] = 0; sum = 0L
                  barrier
                  %s%s
                  barrier
                  i64[out + 1024 + g * 512 + t * 8] = i64[tile + t * 8]
                  i64[mine + 8] = sum + i64[slot] * 3 + i64[own]
                }
                """.formatted(shared, alone);
    }

    /** Operations whose results are compared, on a place that only one thread uses. */
    private static String exchanges(String type, String place, String value, boolean integer) {
        String old = "old_" + type;
        String widened = type.equals("i64") ? old : integer ? "sext<i64>(" + old + ")" : "ftos<i64>(" + old + ")";
        List<String> steps = new ArrayList<>(List.of(
                "atomic exchange " + place + ", " + value,
                "atomic add " + place + ", " + value,
                "atomic read " + place + ", " + value));
        if (integer) {
            steps.add("compare_exchange " + place + ", " + old + ", " + value);
            steps.add("compare_exchange " + place + ", 77, 5");
        }
        return place + " = " + value + "\n"
                + steps.stream()
                        .map(step -> old + " = " + step + "\nsum = sum * 5 + " + widened + "\n")
                        .collect(Collectors.joining());
    }

    /** More nesting, of statements and of parentheses, than a C compiler takes. */
    private static String deep() {
        int levels = 300;
        StringBuilder chain = new StringBuilder();
        for (int i = 0; i < levels; i++) {
            chain.append("if t == %d { x = %d } else {\n".formatted(2 * i, i * i));
        }
        return """
                kernel deep(out:ptr, in:ptr) group 256 {
                  t = group_index() * 256 + thread_index()
                  x = 0
                  %s x = t %s
                  i32[out + sext<i64>(t) * 4] = x %s
                }
                """.formatted(chain, "}".repeat(levels), " + t - 1".repeat(levels));
    }
}
