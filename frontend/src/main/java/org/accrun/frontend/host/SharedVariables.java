package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/**
 * The variables that native code uses too, and whose storage therefore lies in an ELF file. They stay definitions until
 * the regions are lifted and the runtime has been told their sizes.
 */
public final class SharedVariables {
    /** Sulong looks a variable up under this, since it would take one named {@code time} or {@code err} for its own function. */
    public static final String PREFIX = "__accrun_shared.";

    private static final String MARK = ", section \".accrun.shared\"";
    private static final String COMPLETE = "@__accrun_complete_variable";

    private SharedVariables() {}

    /** Whether an ELF file can hold its first value. Only Sulong knows the addresses of functions and other variables. */
    public static boolean isKnownNatively(LlvmGlobal global, LlvmModule module) {
        return Names.mentions(global.initializer(), '@').stream()
                .allMatch(mention -> module.global(mention.name())
                        .filter(string -> string.isConstant()
                                && string.modifiers().contains("private")
                                && Names.mentions(string.initializer(), '@').isEmpty())
                        .isPresent());
    }

    /** Gives a variable's line as that of a shared one, into which the optimiser folds no constructor's stores. */
    public static String mark(LlvmGlobal global, String line) {
        int keyword = line.indexOf(" global ", global.name().length());
        return (global.isConstant()
                        ? line
                        : line.substring(0, keyword) + " externally_initialized" + line.substring(keyword))
                + MARK;
    }

    public static boolean isShared(LlvmGlobal global, LlvmModule module) {
        return module.line(global).contains(MARK);
    }

    /** Makes declarations of them, which Sulong looks up natively. A constructor supplies what the file could not hold. */
    public static LlvmModule bind(LlvmModule module) {
        List<LlvmGlobal> incomplete = new ArrayList<>();
        Map<String, String> renamed = new HashMap<>();
        String text = module.print(LlvmFunction::lines, (global, line) -> {
            if (!line.contains(MARK)) {
                return line;
            }
            renamed.put(global.name(), global.name().replaceFirst("^@\"?", "$0" + PREFIX));
            if (!isKnownNatively(global, module)) {
                incomplete.add(global);
            }
            return global.name() + " = external global " + global.type();
        });
        if (renamed.isEmpty()) {
            return module;
        }
        String completed = incomplete.isEmpty() ? text : withConstructor(new LlvmModule(text), incomplete);
        return new LlvmModule(
                completed.lines().map(line -> Names.replace(line, renamed)).collect(Collectors.joining("\n")));
    }

    private static String withConstructor(LlvmModule module, List<LlvmGlobal> incomplete) {
        StringBuilder text = new StringBuilder(module.print(LlvmFunction::lines, Constructors::withoutTable));
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < incomplete.size(); i++) {
            LlvmGlobal global = incomplete.get(i);
            String value = "@__accrun_first_value." + i;
            text.append(value + " = private constant " + global.type() + " " + global.initializer() + "\n");
            calls.append("  call void " + COMPLETE + "(ptr " + global.name() + ", ptr " + value + ", i64 "
                    + global.type().bytes() + ")\n");
        }
        return text + Constructors.table(module, 0, "@__accrun_complete_variables")
                + "declare void " + COMPLETE + "(ptr, ptr, i64)\n"
                + "define internal void @__accrun_complete_variables() {\n" + calls + "  ret void\n}\n";
    }
}
