package org.accrun.launcher;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.toolchain.Words;
import org.accrun.runtime.memory.StartWords;

/** {@code accrun --profile ./prog}. Only the system can load such a file, so this process becomes it, with the options in its environment. */
@SuppressWarnings("restricted")
final class LinkedProgram {
    private LinkedProgram() {}

    /** Returns only by throwing. A child process would lose the files that mpirun has left open for a rank. */
    static Failure become(String file, List<String> options, List<String> programArguments) {
        if (!Payload.read(Path.of(file)).own().name().equals(Payload.PROGRAM)) {
            throw Failure.program(new Position(file, 0, 0), "is a library; link a program with it");
        }
        List<String> arguments = new ArrayList<>(programArguments);
        arguments.addFirst(file);
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.merge(LinkedOptions.VARIABLE, Words.join(options), (old, more) -> old + " " + more);
        environment.putIfAbsent("ACCRUN_HOME", System.getProperty("accrun.home", ""));
        Linker linker = Linker.nativeLinker();
        MethodHandle execve = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("execve"),
                FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.ADDRESS, ValueLayout.ADDRESS));
        try (Arena arena = Arena.ofConfined()) {
            List<String> variables = environment.entrySet().stream()
                    .map(variable -> variable.getKey() + "=" + variable.getValue())
                    .toList();
            execve.invokeExact(
                    arena.allocateFrom(file),
                    vector(arena, StartWords.arguments(arguments)),
                    vector(arena, StartWords.environment(variables)));
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
        return Failure.program(new Position(file, 0, 0), "cannot be run; check that it may be executed");
    }

    private static MemorySegment vector(Arena arena, List<byte[]> strings) {
        MemorySegment vector = arena.allocate(ValueLayout.ADDRESS, strings.size() + 1L);
        for (int i = 0; i < strings.size(); i++) {
            vector.setAtIndex(ValueLayout.ADDRESS, i, StartWords.allocate(strings.get(i), arena));
        }
        return vector;
    }
}
