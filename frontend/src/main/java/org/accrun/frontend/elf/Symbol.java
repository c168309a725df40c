package org.accrun.frontend.elf;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/**
 * A function or variable of a module, as a linker sees it.
 *
 * @param name as the IR spells it
 * @param keywords those before its type
 * @param function its own code, or that of which it is an alias
 * @param alignment that of a variable
 */
record Symbol(String name, List<String> keywords, boolean declared, Optional<LlvmFunction> function, long alignment) {
    private static final Pattern ALIGNMENT = Pattern.compile(", align (\\d+)(?!.*\", align )");

    /** Every unit that needs such a definition has its own. */
    private static final Set<String> OWN = Set.of("private", "internal", "linkonce", "linkonce_odr", "appending");

    private static final Set<String> WEAK = Set.of("weak", "weak_odr", "common");

    static List<Symbol> allOf(LlvmModule module) {
        List<Symbol> symbols = new ArrayList<>();
        for (LlvmFunction function : module.functions()) {
            String header = function.lines().getFirst();
            List<String> keywords =
                    List.of(header.substring(0, header.indexOf('@')).split(" "));
            symbols.add(new Symbol(function.name(), keywords, !function.isDefined(), Optional.of(function), 1));
        }
        // An alias is read by its line, which names its target last.
        module.print(LlvmFunction::lines, (global, line) -> {
            symbols.add(of(global, line, module));
            return line;
        });
        symbols.removeIf(symbol -> symbol.name.startsWith("@llvm.") || BuiltIns.has(symbol.plain()));
        return symbols;
    }

    private static Symbol of(LlvmGlobal global, String line, LlvmModule module) {
        List<String> keywords = global.modifiers();
        return new Symbol(
                global.name(),
                keywords,
                keywords.contains("external") || keywords.contains("extern_weak"),
                keywords.contains("alias")
                        ? module.function(Names.mentions(line, '@').getLast().name())
                        : Optional.empty(),
                ALIGNMENT
                        .matcher(line)
                        .results()
                        .mapToLong(align -> Long.parseLong(align.group(1)))
                        .findFirst()
                        .orElse(1));
    }

    /** The name in an ELF file. */
    String plain() {
        return Names.plain(name).replace("\1", "");
    }

    /** Whether other files may use this definition. */
    boolean isOffered() {
        return !isWanted() && keywords.stream().noneMatch(OWN::contains);
    }

    /** Whether it is defined elsewhere. */
    boolean isWanted() {
        return declared || keywords.contains("available_externally");
    }

    /** Whether the program may do without a definition. */
    boolean isOptional() {
        return keywords.contains("extern_weak") || keywords.contains("available_externally");
    }

    boolean isWeak() {
        return keywords.stream().anyMatch(WEAK::contains);
    }

    boolean isThreadLocal() {
        return keywords.contains("thread_local");
    }

    /** The linkage and visibility of its native stand-in. */
    String nativeLinkage() {
        return (isWeak() ? "weak " : "") + (keywords.contains("hidden") ? "hidden " : "");
    }
}
