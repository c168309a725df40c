package org.accrun.frontend.lift;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Stmt;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Value;

/** The functions of stdio.h that write to standard output or standard error. */
final class Printing {
    private static final Set<String> TO_OUTPUT = Set.of("printf", "puts", "putchar");
    private static final Set<String> TO_STREAM = Set.of("fprintf", "fputs", "fputc", "putc", "fflush");
    private static final Pattern CONVERSION = Pattern.compile("%([-+ #0']*)(\\d*|\\*)(?:\\.(\\d*|\\*))?[hlLqjzt]*(.)");

    private final LlvmModule module;
    private final LiftedCode code;
    private final Operands operands;
    /** How a format begins that goes to the stream. */
    private final Map<Value, String> streams = new HashMap<>();

    Printing(LlvmModule module, LiftedCode code, Operands operands) {
        this.module = module;
        this.code = code;
        this.operands = operands;
    }

    static boolean prints(String function) {
        return TO_OUTPUT.contains(function) || TO_STREAM.contains(function);
    }

    /** Takes over the load of a standard stream, which only these functions can use and no device has. */
    boolean absorbs(Instruction load) {
        String name = load.operand(0) instanceof Value.Global global ? global.name() : "";
        if (name.equals("@stdout") || name.equals("@stderr")) {
            streams.put(load.value(), name.equals("@stdout") ? "" : Stmt.Print.TO_ERRORS);
        }
        return streams.containsKey(load.value());
    }

    void lift(Instruction call) {
        String function = call.callee();
        List<Value> arguments = new ArrayList<>(call.arguments());
        String stream = TO_STREAM.contains(function)
                ? streams.get(function.equals("fprintf") ? arguments.removeFirst() : arguments.removeLast())
                : "";
        if (stream == null) {
            throw new Unliftable("'" + function + "' to another stream than stdout and stderr");
        }
        switch (function) {
            case "printf", "fprintf" -> {
                String format = literal(arguments.removeFirst())
                        .orElseThrow(
                                () -> new Unliftable("'" + function + "' with a format that is not a string literal"));
                print(stream, format, arguments);
            }
            case "puts" -> print(stream, "%s\n", arguments);
            case "fputs" -> print(stream, "%s", arguments);
            case "fflush" -> {}
            default -> print(stream, "%c", arguments);
        }
    }

    /** Moves string literals into the format, so that the device need not have them. */
    private void print(String stream, String format, List<Value> arguments) {
        Deque<Value> rest = new ArrayDeque<>(arguments);
        List<Value> kept = new ArrayList<>();
        String folded = CONVERSION.matcher(format).replaceAll(conversion -> {
            long stars = conversion.group().chars().filter(c -> c == '*').count();
            long count = conversion.group(4).equals("%") ? 0 : 1 + stars;
            if (count > rest.size()) {
                throw new Unliftable("'printf' with too few arguments for its format");
            }
            boolean plainString = conversion.group(4).equals("s") && stars == 0 && conversion.group(3) == null;
            Optional<String> text = plainString ? literal(rest.element()) : Optional.empty();
            List<Value> taken = Stream.generate(rest::remove).limit(count).toList();
            if (text.isEmpty()) {
                kept.addAll(taken);
            }
            return Matcher.quoteReplacement(text.map(t ->
                            padded(t, conversion.group(1), conversion.group(2)).replace("%", "%%"))
                    .orElse(conversion.group()));
        });
        code.add(new Stmt.Print(
                stream + folded.replaceAll("[\\x80-\\xff]", "%$0"), operands.parts(kept), code.position()));
    }

    private static String padded(String text, String flags, String width) {
        int missing = width.isEmpty() ? 0 : Integer.parseInt(width) - text.length();
        String blanks = " ".repeat(Math.max(0, missing));
        return flags.contains("-") ? text + blanks : blanks + text;
    }

    /** A character for each byte. */
    private Optional<String> literal(Value value) {
        return module.string(value).map(bytes -> new String(bytes, StandardCharsets.ISO_8859_1));
    }
}
