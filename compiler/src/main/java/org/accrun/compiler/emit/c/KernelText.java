package org.accrun.compiler.emit.c;

import java.util.function.Function;
import org.accrun.compiler.ir.Kernel;

/**
 * A kernel as a vendor's compiler takes it. Its entry has the kernel's parameters, each of its type's own size.
 *
 * @param entry the name of the function to launch
 * @param usesDoubles it needs a device with double precision
 * @param brief it gains by starting before the kernel ahead of it has ended. The groups of a longer one would then be spread unevenly over the units
 */
public record KernelText(String entry, String text, boolean usesDoubles, boolean brief) {
    public static KernelText of(Kernel kernel, Dialect dialect) {
        return new KernelWriter(kernel, dialect).write();
    }

    /** The same entry around another compiler's translation of the kernel's body. */
    public static KernelText around(Kernel kernel, Dialect dialect, Function<EntryParts, String> body) {
        return new KernelWriter(kernel, dialect).write(body);
    }
}
