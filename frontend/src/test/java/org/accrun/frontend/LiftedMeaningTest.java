package org.accrun.frontend;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.Map;
import org.accrun.compiler.interpret.Interpreter;
import org.accrun.compiler.interpret.SimulatedMemory;
import org.accrun.compiler.interpret.Surroundings;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Program;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Interprets the region of each program in checks/. An assertion that does not hold there is a trap with its line. */
class LiftedMeaningTest {
    @ParameterizedTest
    @ValueSource(strings = {"control.c", "integers.c", "reals.c", "memory.c", "library.cpp"})
    void regionComputesWhatTheSourceSays(String name) {
        Program program = Compiled.program(Compiled.resource("checks/" + name));
        SimulatedMemory memory = new SimulatedMemory();
        long finished = memory.allocate(new byte[4]);

        new Interpreter(memory, program.functions(), new ZeroedSymbols(program, memory))
                .run(program.regions().getFirst(), finished);

        assertEquals(1, memory.load(finished, 4, Access.INTERNAL));
    }

    private static final class ZeroedSymbols implements Surroundings {
        private final Map<String, Long> addresses = new HashMap<>();
        private final Map<Long, String> names = new HashMap<>();

        ZeroedSymbols(Program program, SimulatedMemory memory) {
            for (Program.HostSymbol symbol : program.symbols()) {
                long address = memory.allocate(
                        new byte
                                [symbol.variable() == null
                                        ? 1
                                        : (int) symbol.variable().bytes()]);
                addresses.put(symbol.name(), address);
                names.put(address, symbol.name());
            }
        }

        @Override
        public long addressOf(String symbol) {
            return addresses.get(symbol);
        }

        @Override
        public String functionAt(long address) {
            return names.get(address);
        }
    }
}
