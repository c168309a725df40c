package org.accrun.frontend.lift;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Stmt;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Value;

/** The functions of stdio.h that write to standard output. */
final class Printing {
    private static final Set<String> TO_OUTPUT = Set.of("printf", "puts", "putchar");
    private static final Set<String> TO_STREAM = Set.of("fprintf", "fputs", "fputc", "putc", "fflush");
    private static final Pattern CONVERSION = Pattern.compile("%([-+ #0']*)(\\d*|\\*)(?:\\.(\\d*|\\*))?[hlLqjzt]*(.)");

    private final LlvmModule module;
    private final Code code;
    private final Operands operands;
    private final Set<Value> standardOutput = new HashSet<>();

    Printing(LlvmModule module, Code code, Operands operands) {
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
        if (name.equals("@stdout")) {
            standardOutput.add(load.value());
        }
        return name.equals("@stdout") || name.equals("@stderr");
    }

    void lift(Instruction call) {
        String function = call.callee();
        List<Value> arguments = new ArrayList<>(call.arguments());
        if (TO_STREAM.contains(function)
                && !standardOutput.contains(
                        function.equals("fprintf") ? arguments.removeFirst() : arguments.removeLast())) {
            throw new Unliftable("'" + function + "' to another stream than stdout");
        }
        switch (function) {
            case "printf", "fprintf" -> {
                String format = literal(arguments.removeFirst())
                        .orElseThrow(
                                () -> new Unliftable("'" + function + "' with a format that is not a string literal"));
                print(format, arguments);
            }
            case "puts" -> print("%s\n", arguments);
            case "fputs" -> print("%s", arguments);
            case "fflush" -> {}
            default -> print("%c", arguments);
        }
    }

    /** Moves string literals into the format, so that the device need not have them. */
    private void print(String format, List<Value> arguments) {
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
        code.add(new Stmt.Print(folded.replaceAll("[\\x80-\\xff]", "%$0"), operands.parts(kept), code.position()));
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
