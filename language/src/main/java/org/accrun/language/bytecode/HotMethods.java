package org.accrun.language.bytecode;

import com.oracle.truffle.api.TruffleLogger;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.language.bytecode.GeneratedClasses.Recipe;
import org.accrun.language.bytecode.Operand.Variable;
import org.jspecify.annotations.Nullable;

/** One program's bytecode, as the interpreter sees it. */
public final class HotMethods {
    private static final TruffleLogger LOG = TruffleLogger.getLogger("openacc", "host");

    /** An edge that leaves a loop, as the indices of its blocks. */
    public record Exit(int from, int to) {}

    /** The method's values bring the inputs and take the outputs, and its result is the index of an exit. */
    public record Loop(
            MethodHandle method, List<Variable> inputs, List<Variable> outputs, List<Exit> exits, boolean allocates) {}

    private final GeneratedClasses classes = new GeneratedClasses();
    private final Callees callees;

    public HotMethods(Interpreter interpreter) {
        callees = new Callees(interpreter, classes);
    }

    /** Gives null if it was declined. The method's values are the arguments. */
    public @Nullable MethodHandle function(Routine routine) {
        return !routine.variadic() && callees.compiled(routine) instanceof Callees.Method method
                ? handle(routine, Bridges.fromInterpreter(method, Signature.of(routine)))
                : null;
    }

    /** Gives null if it was declined. */
    public @Nullable Loop loop(Routine routine, int header) {
        try {
            if (routine.variadic()) {
                throw new Declined("variable arguments");
            }
            Unit unit = new Unit(routine, header);
            List<Exit> exits = new ArrayList<>();
            MethodHandle method = handle(
                    routine,
                    new Recipe(
                            Signature.CROSSING.describeConstable().orElseThrow(),
                            routine.place(),
                            null,
                            (code, owner) -> exits.addAll(new UnitWriter(code, owner, unit, callees).write())));
            log("a loop of", routine, null);
            return new Loop(method, unit.inputs, unit.outputs, exits, unit.allocates());
        } catch (Declined declined) {
            log("a loop of", routine, declined);
            return null;
        }
    }

    private MethodHandle handle(Routine routine, Recipe recipe) {
        return classes.handle(classes.promise(routine.name(), () -> recipe), Signature.CROSSING);
    }

    /** Runs the method of a function or a loop. */
    public static long run(MethodHandle method, Object stack, long stackPointer, Values values) {
        try {
            return (long) method.invokeExact(stack, stackPointer, values);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new IllegalStateException(checked);
        }
    }

    /** The name of a generated class's file, from which {@link #position} reads the position again. */
    public static String place(@Nullable Position position) {
        return position == null
                ? ""
                : String.join(":", String.valueOf(position.line()), String.valueOf(position.column()), position.file());
    }

    /** Where in the user's source a frame of a Java stack trace is, if it is of generated code and knows. */
    public static @Nullable Position position(StackTraceElement frame) {
        if (!isGenerated(frame)
                || frame.getFileName() == null
                || frame.getFileName().isEmpty()) {
            return null;
        }
        String[] parts = frame.getFileName().split(":", 3);
        return new Position(parts[2], Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
    }

    public static boolean isGenerated(StackTraceElement frame) {
        return frame.getClassName().startsWith(GeneratedClasses.PACKAGE);
    }

    /** Whether it is of a class that does arithmetic for generated code. */
    public static boolean isArithmetic(StackTraceElement frame) {
        return frame.getClassName().equals(Support.class.getName())
                || frame.getClassName().equals(Halves.class.getName());
    }

    /** Without {@code declined}, the unit has become bytecode. */
    static void log(String unit, Routine routine, @Nullable Declined declined) {
        if (LOG.isLoggable(Level.FINE)) {
            LOG.fine(unit + " " + routine.name()
                    + (declined == null ? " is bytecode" : " stays with Sulong: " + declined.getMessage()));
        }
    }
}
