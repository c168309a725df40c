package org.accrun.launcher;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.accrun.frontend.Frontend;
import org.accrun.frontend.Words;
import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.elf.Unit;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;

/** The files of this process that run as one program. Each is known by the address of its {@code struct module}, from start.c. */
@SuppressWarnings("restricted")
final class LinkedRun {
    static final String OPTIONS = "ACCRUN_OPTIONS";

    private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    private static final int NEXT = 0;
    private static final int STARTED = 8;
    private static final int PAYLOAD = 16;
    private static final int PAYLOAD_BYTES = 24;
    private static final int SYMBOLS = 32;

    private final Map<Long, String> names = new HashMap<>();
    private final Payload payload;
    private CompilerFlags flags = new CompilerFlags();

    LinkedRun(long first) {
        List<Payload> loaded = new ArrayList<>();
        for (long module = first; !names.containsKey(module); module = word(module + NEXT)) {
            MEMORY.set(ValueLayout.JAVA_LONG, module + STARTED, 1);
            MemorySegment bytes = MEMORY.asSlice(word(module + PAYLOAD), word(module + PAYLOAD_BYTES));
            loaded.add(Payload.read(bytes.asByteBuffer(), ""));
            names.put(module, loaded.getLast().own().get(Unit.Fact.NAME));
        }
        payload = Payload.ofLoaded(loaded);
    }

    static boolean isStarted(long module) {
        return word(module + STARTED) != 0;
    }

    static long word(long address) {
        return MEMORY.get(ValueLayout.JAVA_LONG, address);
    }

    static String string(long address) {
        return MEMORY.getString(address);
    }

    /** The name of each of its modules. */
    Map<Long, String> modules() {
        return names;
    }

    /** Loads the program into the context that {@link #newContext} has made. */
    Value load(Context context) {
        String file = Frontend.fileOf(payload.bytes(), Payload.EXTENSION).toString();
        return context.eval(Contexts.source(List.of(file), flags));
    }

    /** {@code arguments} are those of {@code main}, or none if native code has the {@code main}. */
    Context newContext(List<String> arguments) {
        RunCommand options = new RunCommand(arguments.stream().skip(1).toList(), false);
        flags = options.takeOptions(Words.split(System.getenv().getOrDefault(OPTIONS, "")));
        Context.Builder builder = options.builder()
                .option("openacc.OwnsProcess", String.valueOf(!arguments.isEmpty()))
                .option("openacc.Name", arguments.isEmpty() ? "" : arguments.getFirst())
                .option(
                        "openacc.LinkedSymbols",
                        names.keySet().stream()
                                .map(module -> String.valueOf(word(module + SYMBOLS)))
                                .collect(Collectors.joining(" ")));
        if (payload.modules().stream().allMatch(module -> module.has(Unit.Fact.FAST_MATH))) {
            builder.option("openacc.FastMath", "true");
        }
        String target = payload.own().get(Unit.Fact.TARGET);
        if (!target.isEmpty() && !options.namesDevice()) {
            if (target.equals("gpu")) {
                builder.environment("ACCRUN_BUILT_FOR", target);
            } else {
                builder.option("openacc.Device", target);
            }
        }
        return builder.build();
    }
}
