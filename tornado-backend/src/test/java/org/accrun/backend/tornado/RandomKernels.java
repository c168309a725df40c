package org.accrun.backend.tornado;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/**
 * Kernels of nested loops, jumps, branches, selections and barriers over the {@link TrustedOperations}. Values stay
 * small, so no integer overflows and no float is rounded, and each thread writes only its own cells.
 */
final class RandomKernels {
    private static final String[] COMPARISONS = {"<", "<=", ">", ">=", "==", "!="};

    private final Random random;
    private final List<String> indices = new ArrayList<>();
    private List<String> jumps = new ArrayList<>();
    private int loops;

    private RandomKernels(long seed) {
        random = new Random(seed);
    }

    static String text(long seed, int depth) {
        return """
                kernel random(out:ptr unaliased, in:ptr readonly unaliased, sums:ptr unaliased, reals:ptr readonly unaliased,
                              n:i32, m:i64) group 16 {
                  array i32s:group_ptr 64
                  array i64s:group_ptr 128
                  array f32s:group_ptr 64
                  array f64s:group_ptr 128
                  t = thread_index()
                  g = sext<i64>(group_index() *! 16 +! t)
                  mine = out + g * 64
                  x = i32[in + g * 4] & 255; y = t; z = 3; w = sext<i64>(t) +! (m & 7); d = 0.5; e = stof<f64>(x)
                  odd = stof<f64>(t & 1) / stof<f64>(t & 2)
                  %s
                  i32[mine + 32] = x; i32[mine + 36] = y; i32[mine + 40] = z; i32[mine + 44] = narrow<i32>(w)
                  f64[sums + 8192 + g * 16] = d; f64[sums + 8200 + g * 16] = e
                }
                """.formatted(new RandomKernels(seed).statements(depth, true, 4));
    }

    /** {@code together} says that all threads of the group come here. */
    private String statements(int depth, boolean together, int most) {
        StringBuilder text = new StringBuilder();
        for (int count = 1 + random.nextInt(most); count > 0; count--) {
            text.append(statement(depth, together)).append('\n');
        }
        return text.toString();
    }

    private String statement(int depth, boolean together) {
        return switch (random.nextInt(depth > 0 ? 19 : 7)) {
            case 0, 1 -> pick("x", "y", "z") + " = (" + integer(2) + " & 255)" + pick("", " -! 100");
            case 2 -> "w = ((" + wide() + " *! 3 +! " + wide() + ") & 1023)" + pick("", " -! 500");
            case 3, 4 -> pick("d", "e") + " = " + real(1);
            case 5 -> cell() + " = " + integer(1);
            case 6 -> together ? exchange() : "z = " + pick("x", "y");
            case 7, 8 -> "if " + condition(1) + " {\n" + statements(depth - 1, false, 3) + "}";
            case 9 ->
                "if " + condition(1) + " {\n" + statements(depth - 1, false, 2) + "} else {\n"
                        + statements(depth - 1, false, 2) + "}";
            case 13 ->
                "if x >= " + pick("0", "-9", "3") + " { if x < " + pick("50", "(y & 63)") + " {\n" + statement(0, false)
                        + "\n} }";
            case 14, 15 -> jumpTarget(depth);
            case 16, 17 -> "if " + condition(1) + " {\n" + statement(0, false) + "\n" + jump() + "\n}";
            case 10 -> "if group_index() != 1 {\n" + statements(depth - 1, together, 3) + "}";
            case 11 -> loop("0", pick("3", "(n & 3)", "group_count()"), "1", depth, together);
            default ->
                loop(
                        pick("0", "t", "(t & 3)"),
                        pick("9", "t", "(n & 15)"),
                        pick("1", "4", "group_count()"),
                        depth,
                        false);
        };
    }

    private String loop(String from, String to, String step, int depth, boolean together) {
        String index = "k" + loops++;
        boolean wide = random.nextBoolean();
        indices.add(wide ? "narrow<i32>(" + index + ")" : index);
        List<String> outside = jumps;
        jumps = new ArrayList<>();
        String body = statements(depth - 1, together, 3);
        jumps = outside;
        indices.removeLast();
        UnaryOperator<String> typed = bound -> wide ? "sext<i64>(" + bound + ")" : bound;
        return "for %s = %s to %s step %s {\n%s}"
                .formatted(index, typed.apply(from), typed.apply(to), typed.apply(step), body);
    }

    /** A block, or a loop that ends after a few rounds if no jump leaves it before. */
    private String jumpTarget(int depth) {
        int label = ++loops;
        List<String> outside = List.copyOf(jumps);
        boolean repeats = random.nextBoolean();
        jumps.add("break L" + label);
        if (repeats) {
            jumps.add("continue L" + label);
        }
        String body = statements(depth - 1, false, 3) + "if " + condition(0) + " { " + jump() + " }\n"
                + statements(depth - 1, false, 2);
        jumps.retainAll(outside);
        return (repeats
                        ? "r%1$d = t & 3\nloop L%1$d {\nr%1$d = r%1$d +! 1\nif r%1$d > 5 { break L%1$d }\n%2$s}"
                        : "block L%1$d {\n%2$s}")
                .formatted(label, body);
    }

    /** No jump may leave a counted loop. */
    private String jump() {
        return jumps.isEmpty() ? "x = z" : pick(jumps.toArray(String[]::new));
    }

    /** Passes a value to another thread, through a group array of one of the four types. */
    private String exchange() {
        String type = pick("i32", "i64", "f32", "f64");
        String place = type + "[" + type + "s + sext<i64>(%s) * " + (type.endsWith("32") ? 4 : 8) + "]";
        String other = place.formatted("t ^ " + (1 + random.nextInt(15)));
        String[] sentAndReceived =
                switch (type) {
                    case "i32" -> new String[] {"y", "x = " + other};
                    case "i64" -> new String[] {wide(), "w = " + other + " & 1023"};
                    case "f32" -> new String[] {"stof<f32>(z)", "e = resize<f64>(" + other + ")"};
                    default -> new String[] {real(0), "d = " + other};
                };
        return place.formatted("t") + " = " + String.join("\nbarrier\n", sentAndReceived) + "\nbarrier";
    }

    private String cell() {
        return "i32[mine + sext<i64>(" + integer(0) + " & 3) * 4]";
    }

    private String integer(int depth) {
        return switch (random.nextInt(depth > 0 ? 12 : 3)) {
            case 0 -> pick("x", "y", "z", "t", "narrow<i32>(w)");
            case 1 -> indices.isEmpty() ? "x" : indices.get(random.nextInt(indices.size()));
            case 2 -> pick("y", "(" + random.nextInt(9) + ":i32)");
            case 3, 4 -> "(" + integer(depth - 1) + pick(" +! ", " -! ", " ^ ", " | ") + integer(depth - 1) + ")";
            case 5 ->
                "(" + integer(depth - 1) + pick(" *! 3", " >> 1", " / 3", " % 5", " / 4", " >>> 27", " / (t | 1)")
                        + ")";
            case 6 -> pick("smin(", "smax(") + integer(depth - 1) + ", " + integer(depth - 1) + ")";
            case 10 -> "(" + pick("udiv(", "urem(") + integer(depth - 1) + ", " + pick("8", "7", "t | 1") + ") & 255)";
            case 7 -> "select(" + condition(depth - 1) + ", " + integer(depth - 1) + ", " + integer(depth - 1) + ")";
            case 8 -> "zext<i32>(" + condition(depth - 1) + ")";
            case 9 -> "(" + cell() + " & 255)";
            default -> "(i32[in + sext<i64>(" + integer(depth - 1) + " & 255) * 4] & 255)";
        };
    }

    private String wide() {
        String value = pick(
                "w",
                "(zext<i64>(" + integer(0) + ") >> 20)",
                "sext<i64>(" + integer(0) + ")",
                "(sext<i64>(" + integer(0) + " & 15) -! 9)");
        return pick(value, value, "(" + value + pick(" >> 2", " / 4", " % 3", " >>> 58") + ")");
    }

    private String real(int depth) {
        return switch (random.nextInt(depth > 0 ? 6 : 2)) {
            case 0 -> pick("d", "e");
            case 1 ->
                pick(
                        "stof<f64>(" + pick(integer(depth), wide()) + ")",
                        "resize<f64>(stof<f32>(" + integer(depth) + ") * 0.5)");
            case 2, 3 -> pick("d", "e") + " + stof<f64>(" + integer(1) + ") * 0.25";
            case 4 -> "fmax(" + pick(real(0), "0xfff0000000000000:f64", "odd") + ", fabs(" + real(0) + " - 7.0))";
            default -> "select(" + condition(0) + ", " + real(0) + ", " + real(0) + ")";
        };
    }

    private String condition(int depth) {
        return switch (random.nextInt(depth > 0 ? 8 : 5)) {
            case 0, 1, 2 -> "(" + pick("x", "y", "z", "t") + " " + pick(COMPARISONS) + " " + integer(depth) + ")";
            case 3 ->
                "(" + pick("d", "e", "odd") + pick(" < ", " > ", " == ", " != ")
                        + pick("e", "odd", "f64[reals + g * 8]") + ")";
            case 4 -> "(" + wide() + " " + pick(COMPARISONS) + " " + wide() + ")";
            default -> "(" + condition(depth - 1) + pick(" & ", " & ", " | ", " ^ ") + condition(depth - 1) + ")";
        };
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
