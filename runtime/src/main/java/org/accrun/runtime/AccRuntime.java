package org.accrun.runtime;

import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import java.util.List;
import org.accrun.compiler.ir.Program;
import java.util.function.Supplier;
/** The OpenACC runtime of one program. */
public final class AccRuntime implements AutoCloseable {
    /**
     * Opens no device and reads no program until a directive needs them.
     *
     * @param messages receives each warning and note once; an error is thrown from an entry point as a {@link Failure}
     */
    public AccRuntime(RuntimeOptions options, Supplier<Program> program, Consumer<Diagnostic> messages) {}

    /** The functions that host code may call. */
    public List<EntryPoint> entryPoints() {
        return List.of();
    }

    /** Waits for the work that the program left queued when it ended normally, which may fail. */
    public void finish() {}

    /** Adds to the report a failure that stopped the run, or messages that were told before it. It shows nothing. */
    public void record(List<Diagnostic> diagnostics) {}

    /** The report as JSON, which can be had after {@link #close} too. */
    public String report() {
        return "{}";
    }

    /** The text of {@code accrun devices}. */
    public static String describeDevices() {
        return "";
    }

    @Override
    public void close() {}
}
