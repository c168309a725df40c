package org.accrun.frontend.lift;

import org.accrun.compiler.ir.HostVariable;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmType.Primitive;
import org.accrun.frontend.llvm.Names;

/** Describes the globals that regions use. */
final class GlobalVariables {
    private GlobalVariables() {}

    static HostVariable describe(LlvmGlobal global) {
        SourceType type = SourceType.ofVariable(global.variable());
        long bytes = global.type().bytes();
        String name = name(global);
        String typeName = type.isKnown() ? type.toString() : "";
        if (global.isConstant()) {
            return new HostVariable(name, HostVariable.Kind.CONSTANT, typeName, bytes);
        }
        if (type.isKnown()) {
            return type.variable(name, bytes);
        }
        HostVariable.Kind kind = global.type().isAggregate()
                ? HostVariable.Kind.AGGREGATE
                : global.type().equals(Primitive.POINTER) ? HostVariable.Kind.POINTER : HostVariable.Kind.SCALAR;
        return new HostVariable(name, kind, typeName, bytes);
    }

    private static String name(LlvmGlobal global) {
        String declared = global.variable().text("name");
        String symbol = Names.plain(global.name());
        if (!declared.isEmpty()) {
            return declared;
        }
        if (symbol.startsWith(".str")) {
            return "a string literal";
        }
        // The initial value of a local array is named __const.FUNCTION.VARIABLE, perhaps with a number after it.
        return symbol.startsWith("__const.")
                ? symbol.replaceFirst("\\.\\d+$", "").replaceFirst(".*\\.", "")
                : SourceNames.of(symbol);
    }
}
