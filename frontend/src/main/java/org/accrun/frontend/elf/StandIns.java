package org.accrun.frontend.elf;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.accrun.frontend.host.SharedVariables;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/**
 * The native side of an object. It defines and wants the same symbols as the unit inside it. Its functions call their
 * bitcode, and its variables are the ones that both sides use once native code names them.
 */
public final class StandIns {
    /** The function of start.c that calls bitcode. Only accrun's objects have it, and another linker names it as undefined. */
    public static final String MARK = "__link_with_accrun_cc";

    private static final String MAIN = """
            declare hidden i32 @__accrun_main(i32, ptr)
            define i32 @main(i32 %count, ptr %arguments) {
              %status = call i32 @__accrun_main(i32 %count, ptr %arguments)
              ret i32 %status
            }""";

    private final LlvmModule module;
    private final NativeText text = new NativeText();
    private final Set<String> strings = new HashSet<>();

    private StandIns(LlvmModule module) {
        this.module = module;
    }

    /** The IR of the object for {@code unit}, whose own IR is {@code ir}. */
    public static String of(String ir, Unit unit) {
        StandIns object = new StandIns(new LlvmModule(ir));
        ir.lines()
                .filter(line -> line.startsWith("%") || line.startsWith("source_filename"))
                .forEach(object.text::add);
        object.text.add("declare void @" + MARK + "(ptr, ptr)");
        object.want(MARK, ".globl");
        Symbol.allOf(object.module).forEach(object::add);
        object.text.section(Unit.SECTION, Unit.write(List.of(unit)));
        return object.text.finish();
    }

    private void add(Symbol symbol) {
        if (symbol.isWanted()) {
            want(symbol.plain(), symbol.isOptional() ? ".weak" : ".globl");
            if (symbol.isThreadLocal()) {
                text.assemble(".type \"" + symbol.plain() + "\", @tls_object");
            }
        } else if (symbol.isOffered() && symbol.function().isPresent()) {
            addFunction(symbol, symbol.function().get());
        } else if (symbol.isOffered()) {
            addVariable(symbol, module.global(symbol.name()).orElseThrow());
        } else if (symbol.keywords().contains("internal")) {
            // Build tools read what a probe has found out, such as MPI's version, from the static strings of its file.
            module.global(symbol.name()).flatMap(LlvmGlobal::string).ifPresent(text::keep);
        }
    }

    /** Nothing refers to the symbol, so it takes members from archives and is no error if it stays undefined. */
    private void want(String name, String binding) {
        text.assemble(binding + " \"" + name + "\"");
    }

    private void addFunction(Symbol symbol, LlvmFunction function) {
        if (symbol.name().equals("@main")) {
            text.add(MAIN);
        } else {
            String call = "call void @" + MARK + "(ptr " + text.string(symbol.plain()) + ", ptr %frame)";
            text.add(new Frame(function).callersHalf(symbol.nativeLinkage(), symbol.name(), call));
        }
    }

    private void addVariable(Symbol symbol, LlvmGlobal global) {
        boolean known = !symbol.keywords().contains("alias") && SharedVariables.isKnownNatively(global, module);
        if (known) {
            for (Names.Mention mention : Names.mentions(global.initializer(), '@')) {
                LlvmGlobal string = module.global(mention.name()).orElseThrow();
                if (strings.add(string.name())) {
                    text.add(string.name() + " = private constant " + string.type() + " " + string.initializer());
                }
            }
        }
        text.add(symbol.name() + " = " + symbol.nativeLinkage() + (symbol.isThreadLocal() ? "thread_local " : "")
                + (known && global.isConstant() ? "constant " : "global ")
                + global.type() + " " + (known ? global.initializer() : "zeroinitializer") + ", align "
                + symbol.alignment());
    }
}
