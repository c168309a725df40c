package org.accrun.compiler.interpret;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Runs the IR in the plainest way, with loops in order. It takes the freedoms that the IR gives a device, to expose code that
 * relies on more: unassigned variables hold garbage, and a select evaluates both values. Values are the bits that {@link
 * Type} describes, and a trap is a {@link Failure}.
 */
public final class Interpreter {
    private final Memory memory;
    private final Surroundings surroundings;
    private final Map<String, Function> functions = new HashMap<>();

    public Interpreter(Memory memory, List<Function> functions, Surroundings surroundings) {
        this.memory = memory;
        this.surroundings = surroundings;
        functions.forEach(function -> this.functions.put(function.name(), function));
    }

    public Interpreter(Memory memory) {
        this(memory, List.of(), Surroundings.NONE);
    }

    /** Runs statements, and returns the value that they return, or 0. */
    public long run(List<Stmt> body, List<Var> parameters, long... arguments) {
        return new Activation(this, SimulatedGroup.alone(), parameters, arguments).run(body);
    }

    public long call(Function function, long... arguments) {
        return run(function.body(), function.parameters(), arguments);
    }

    public void run(Region region, long... captures) {
        run(
                region.body(),
                region.captures().stream().map(Region.Capture::parameter).toList(),
                captures);
    }

    /** Runs the groups one after another, and each thread of a group from one barrier or shuffle to the next. */
    public static void launch(Memory memory, Kernel kernel, int groups, long... arguments) {
        Interpreter interpreter = new Interpreter(memory, kernel.functions(), Surroundings.NONE);
        List<Var> parameters =
                kernel.parameters().stream().map(Kernel.Parameter::variable).toList();
        boolean cooperates =
                cooperates(kernel.body()) || kernel.functions().stream().anyMatch(f -> cooperates(f.body()));
        for (int index = 0; index < groups; index++) {
            Map<Var, Long> shared = allocate(memory, kernel, Type.GROUP_PTR);
            new SimulatedGroup(index, groups, kernel.groupSize(), cooperates).run(member -> {
                Activation activation = new Activation(interpreter, member, parameters, arguments);
                Map<Var, Long> own = allocate(memory, kernel, Type.PRIVATE_PTR);
                shared.forEach(activation::set);
                own.forEach(activation::set);
                activation.run(kernel.body());
                own.values().forEach(memory::free);
            });
            shared.values().forEach(memory::free);
        }
    }

    private static boolean cooperates(List<Stmt> body) {
        return Trees.any(body, stmt -> stmt instanceof Stmt.Barrier || stmt instanceof Stmt.Shuffle);
    }

    private static Map<Var, Long> allocate(Memory memory, Kernel kernel, Type kind) {
        return kernel.arrays().stream()
                .filter(array -> array.pointer().type() == kind)
                .collect(Collectors.toMap(Kernel.Array::pointer, array -> memory.allocate(array.bytes())));
    }

    Memory memory() {
        return memory;
    }

    Surroundings surroundings() {
        return surroundings;
    }

    Function function(String name) {
        return Objects.requireNonNull(functions.get(name), name);
    }
}
