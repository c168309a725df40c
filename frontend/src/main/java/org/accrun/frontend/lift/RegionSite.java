package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Metadata;
import org.accrun.frontend.llvm.Parameter;
import org.accrun.frontend.llvm.Reference;
import org.accrun.frontend.llvm.Value;
import org.jspecify.annotations.Nullable;

/**
 * A compute construct as the linked module holds it, before any pass has run.
 *
 * @param fork the call in {@code caller} that starts it
 * @param outlined the function that clang made of it, whose first two parameters are OpenMP's own
 * @param body the function with the same parameters that {@code outlined} calls, which holds the code
 */
public record RegionSite(
        LlvmFunction caller,
        Instruction fork,
        LlvmFunction outlined,
        LlvmFunction body,
        Region.Construct construct,
        Position position,
        List<Capture> captures) {
    public static final String FORK = "@__kmpc_fork_call";

    static final int OPENMP_PARAMETERS = 2;

    private static final int OUTLINED_OPERAND = 3;

    /**
     * A local variable that the region uses. It takes {@code count} times {@code elementBytes}, or 0 if that is unknown.
     *
     * @param argument the name of what the call passes for it, or empty for a constant
     * @param count an operand at the call, or empty if the call passes it already, after all its arguments
     */
    public record Capture(LlvmType type, String argument, String count, long elementBytes, HostVariable variable) {}

    public static List<RegionSite> findAll(LlvmModule module) {
        return find(module, _ -> true);
    }

    /** Leaves out OpenMP's own teams, which begin as regions do. */
    public static List<RegionSite> findMarked(LlvmModule module) {
        return find(
                module,
                fork -> marker(body(module, module.function(outlinedBy(fork)).orElseThrow()))
                        .isPresent());
    }

    private static Optional<Instruction> marker(LlvmFunction body) {
        return body.callsOf("@" + Markers.REGION).findFirst();
    }

    private static List<RegionSite> find(LlvmModule module, Predicate<Instruction> wanted) {
        List<RegionSite> sites = new ArrayList<>();
        for (LlvmFunction function : module.functions()) {
            List<Instruction> forks = function.callsOf(FORK).filter(wanted).toList();
            if (!forks.isEmpty()) {
                Map<Value, Instruction> arrays = variableLengthArrays(function);
                forks.forEach(fork -> sites.add(at(module, function, fork, arrays)));
            }
        }
        return sites;
    }

    public static boolean isFork(Instruction instruction) {
        return instruction.calls(FORK);
    }

    /** What a function names, other than in the forks that are {@code skipped}. */
    public static List<Reference> referencesBeside(LlvmFunction function, Predicate<Instruction> skipped) {
        return function.refersTo(FORK::equals)
                ? function.instructions()
                        .filter(instruction -> !(isFork(instruction) && skipped.test(instruction)))
                        .flatMap(instruction -> instruction.references().stream())
                        .toList()
                : function.references();
    }

    public static String outlinedBy(Instruction fork) {
        return ((Value.Global) fork.operand(OUTLINED_OPERAND)).name();
    }

    private static Map<Value, Instruction> variableLengthArrays(LlvmFunction function) {
        return function.instructions()
                .filter(alloca -> alloca.is("alloca") && !alloca.operands().isEmpty())
                .collect(Collectors.toMap(Instruction::value, alloca -> alloca));
    }

    private static RegionSite at(
            LlvmModule module, LlvmFunction caller, Instruction fork, Map<Value, Instruction> arrays) {
        LlvmFunction outlined = module.function(outlinedBy(fork)).orElseThrow();
        Map<Long, Metadata> variables = new HashMap<>();
        outlined.subprogram().node("retainedNodes").nodes().forEach(node -> variables.put(node.number("arg"), node));
        List<Parameter> parameters = outlined.signature().parameters();
        List<Capture> captures = new ArrayList<>();
        Optional<List<String>> described = outlined.callsOf("@" + Markers.CAPTURES)
                .findFirst()
                .map(call -> Markers.text(module, call, 0).lines().toList());
        for (int i = OPENMP_PARAMETERS; i < parameters.size(); i++) {
            Value passed = fork.operand(OUTLINED_OPERAND + 1 + i - OPENMP_PARAMETERS);
            String argument = passed instanceof Value.Local local ? local.name() : "";
            captures.add(
                    described.isPresent()
                            ? described(
                                    parameters.get(i), argument, described.get().get(i - OPENMP_PARAMETERS))
                            : capture(
                                    parameters.get(i),
                                    argument,
                                    variables.getOrDefault(i + 1L, Metadata.NONE),
                                    arrays.get(passed)));
        }
        LlvmFunction body = body(module, outlined);
        Optional<Instruction> marker = marker(body);
        return new RegionSite(
                caller,
                fork,
                outlined,
                body,
                marker.map(Markers::construct).orElse(Region.Construct.OMP_PARALLEL),
                marker.map(call -> Markers.position(module, call)).orElse(Positions.of(fork.location())),
                captures);
    }

    private static Capture described(Parameter parameter, String argument, String line) {
        String[] fields = line.split("\t", -1);
        return new Capture(
                parameter.value().type(),
                argument,
                "",
                1,
                new HostVariable(
                        fields[2],
                        HostVariable.Kind.valueOf(fields[0]),
                        fields[3],
                        Long.parseLong(fields[1]),
                        HostVariable.Role.valueOf(fields[4])));
    }

    private static Capture capture(
            Parameter parameter, String argument, Metadata variable, @Nullable Instruction array) {
        String name = variable.text("name");
        SourceType type = SourceType.ofVariable(variable);
        LlvmType passed = parameter.value().type();
        if (array != null) {
            String count = array.operand(0) instanceof Value.Int constant
                    ? Long.toString(constant.value())
                    : ((Value.Local) array.operand(0)).name();
            return new Capture(
                    passed,
                    argument,
                    count,
                    array.subject().bytes(),
                    new HostVariable(name, HostVariable.Kind.AGGREGATE, type.base() + "[]", 0));
        }
        if (!type.isReference()) {
            long pointedAt = type.isPointer() ? type.base().bytes() : 0;
            return new Capture(
                    passed,
                    argument,
                    "1",
                    pointedAt,
                    new HostVariable(name, HostVariable.Kind.VALUE, type.toString(), 8));
        }
        long bytes = parameter.dereferenceable();
        return new Capture(passed, argument, "1", bytes, type.base().variable(name, bytes));
    }

    /** clang makes the second function only when it writes debug information. */
    private static LlvmFunction body(LlvmModule module, LlvmFunction outlined) {
        return outlined.references().stream()
                .filter(reference -> reference.called() && reference.name().contains(".omp_outlined_debug__"))
                .findFirst()
                .flatMap(reference -> module.function(reference.name()))
                .orElse(outlined);
    }
}
