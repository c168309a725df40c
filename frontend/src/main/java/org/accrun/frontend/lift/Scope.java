package org.accrun.frontend.lift;

import java.util.List;
import org.accrun.compiler.ir.Expr;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;

/** What the global names in one module's functions stand for. */
interface Scope {
    LlvmModule module();

    /** The address of a global or a function. */
    Expr address(String name);

    /** The lifted function that serves a call with these types; throws {@link Unliftable} if there is none. */
    Expr.Symbol callee(String name, LlvmType result, List<LlvmType> arguments);
}
