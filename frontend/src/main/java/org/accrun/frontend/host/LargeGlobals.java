package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.lift.SourceNames;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/**
 * Gives each large zeroed global an allocation of its own, because Sulong passes a global's bytes through the Java heap
 * and refuses those above 2 GB. A function loads the address once, on entry. This runs after the optimiser, which
 * therefore still knows that two such arrays do not overlap.
 */
public final class LargeGlobals {
    private static final long LEAST_BYTES = 1 << 20;
    private static final long CACHE_LINE = 64;
    private static final Pattern ALIGNMENT = Pattern.compile(", align (\\d+)");
    private static final String ALLOCATE = "@__accrun_allocate_global";

    private final Set<String> moved;
    /** The instructions that one function begins with, each with the name of its result. */
    private final Map<String, String> hoisted = new LinkedHashMap<>();

    private LargeGlobals(Set<String> moved) {
        this.moved = moved;
    }

    /** Gives a global's line for the optimiser, which is kept from folding a constructor's stores into a large one. */
    static String keepZeroed(LlvmGlobal global, String line) {
        int keyword = line.indexOf(" global ", global.name().length());
        return isLarge(global) && !global.modifiers().contains("externally_initialized")
                ? line.substring(0, keyword) + " externally_initialized" + line.substring(keyword)
                : line;
    }

    private static boolean isLarge(LlvmGlobal global) {
        return global.isWritableHere()
                && global.initializer().equals("zeroinitializer")
                && global.type().bytes() >= LEAST_BYTES;
    }

    public static LlvmModule move(LlvmModule module) {
        Map<String, Long> sizes = movable(module);
        if (sizes.isEmpty()) {
            return module;
        }
        List<String> allocations = new ArrayList<>();
        StringBuilder text = new StringBuilder(module.print(
                function -> new LargeGlobals(sizes.keySet()).rewrite(function), (global, line) -> {
                    if (!sizes.containsKey(global.name())) {
                        return Constructors.withoutTable(global, line);
                    }
                    allocations.add("  call void " + ALLOCATE + "(ptr " + global.name() + ", i64 "
                            + sizes.get(global.name()) + ", i64 " + offset(allocations.size(), line) + ")\n");
                    return global.name() + " = internal global ptr null";
                }));
        text.append(Constructors.table(module, 0, "@__accrun_allocate_globals"))
                .append("declare void " + ALLOCATE + "(ptr, i64, i64)\n")
                .append("define internal void @__accrun_allocate_globals() {\n");
        allocations.forEach(text::append);
        return new LlvmModule(text.append("  ret void\n}\n").toString());
    }

    /** Equal elements of arrays that start at one offset in a page would fight for one set of the cache. */
    private static long offset(int index, String definition) {
        Matcher alignment = ALIGNMENT.matcher(definition);
        return index * Math.max(CACHE_LINE, alignment.find() ? Long.parseLong(alignment.group(1)) : 0);
    }

    /** One whose address is part of a constant that no instruction can compute stays where it is. */
    private static Map<String, Long> movable(LlvmModule module) {
        Map<String, Long> sizes = new LinkedHashMap<>();
        for (LlvmGlobal global : module.globals()) {
            if (isLarge(global)) {
                sizes.put(global.name(), global.type().bytes());
            }
        }
        Stream.concat(
                        module.globals().stream().map(LlvmGlobal::initializer),
                        module.functions().stream()
                                .flatMap(function -> function.body().stream())
                                .filter(LargeGlobals::hasConstantAggregate))
                .forEach(text -> Names.mentions(text, '@').forEach(mention -> sizes.remove(mention.name())));
        for (LlvmGlobal global : module.globals()) {
            if (global.type().bytes() > Integer.MAX_VALUE && !sizes.containsKey(global.name())) {
                throw Failure.program(
                        Position.UNKNOWN,
                        "'" + SourceNames.of(Names.plain(global.name()))
                                + "' is larger than 2 GB, so it can neither have an initialiser"
                                + " nor appear in one; make those assignments in main");
            }
        }
        return sizes;
    }

    private static boolean hasConstantAggregate(String line) {
        return line.contains("} { ") || line.contains("> <") || line.contains("] [");
    }

    private List<String> rewrite(LlvmFunction function) {
        List<String> lines = new ArrayList<>(function.lines());
        for (int i = 1; i < lines.size(); i++) {
            lines.set(i, rewrite(lines.get(i)));
        }
        if (!hoisted.isEmpty()) {
            lines.addAll(
                    LlvmFunction.isLabel(lines.get(1)) ? 2 : 1,
                    hoisted.entrySet().stream()
                            .map(entry -> "  " + entry.getValue() + " = " + entry.getKey())
                            .toList());
        }
        return lines;
    }

    private String rewrite(String original) {
        String line = original;
        while (true) {
            Optional<Names.Mention> next = Names.mentions(line, '@').stream()
                    .filter(mention -> moved.contains(mention.name()))
                    .findFirst();
            if (next.isEmpty()) {
                return hoistExpressions(line);
            }
            line = line.substring(0, next.get().start())
                    + hoist("load ptr, ptr " + next.get().name())
                    + line.substring(next.get().end());
        }
    }

    /**
     * Makes an instruction of each constant expression that now holds a loaded address, innermost first. Such an
     * expression is the only thing that is spelled with a blank before its parenthesis and holds a value.
     */
    private String hoistExpressions(String original) {
        String line = original;
        for (int open = line.lastIndexOf(" ("); open >= 0; open = line.lastIndexOf(" (", open - 1)) {
            int close = closing(line, open + 1);
            String operands = line.substring(open + 2, close);
            if (operands.contains("%.large")) {
                int start = startOfOperator(line, open);
                String operator = line.substring(start, open);
                boolean binary = Stream.of("add", "sub", "mul", "xor", "shl").anyMatch(operator::startsWith);
                String instruction = operator + " " + (binary ? operands.replaceFirst(", i\\d+ ", ", ") : operands);
                line = line.substring(0, start) + hoist(instruction) + line.substring(close + 1);
                open = start;
            }
        }
        return line;
    }

    private static int closing(String line, int open) {
        int depth = 0;
        int at = open;
        do {
            char c = line.charAt(at++);
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        } while (depth > 0 && at < line.length());
        return at - 1;
    }

    private static int startOfOperator(String line, int end) {
        int start = line.lastIndexOf(' ', end - 1) + 1;
        boolean flag = Set.of("inbounds", "nuw", "nsw", "nusw").contains(line.substring(start, end));
        return flag ? startOfOperator(line, start - 1) : start;
    }

    private String hoist(String instruction) {
        return hoisted.computeIfAbsent(instruction, _ -> "%.large" + hoisted.size());
    }
}
