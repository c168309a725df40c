package org.accrun.frontend.lift;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.frontend.llvm.ConstantBytes;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Names;

/** Lifts the regions of a program, then each function that lifted code calls, from the program or the device library. */
public final class ProgramLifter {
    /** Keeps the library's functions apart from the program's. */
    private static final String LIBRARY_PREFIX = "accrun.";

    private final ModuleScope program;
    private final ModuleScope library;
    private final Map<String, Program.HostSymbol> symbols = new LinkedHashMap<>();
    private final Set<String> requested = new HashSet<>();
    private final Deque<Supplier<Function>> unlifted = new ArrayDeque<>();

    /** Both modules have been through {@link DeviceModule#PASSES}. */
    public ProgramLifter(LlvmModule program, LlvmModule library) {
        this.program = new ModuleScope(program, "");
        this.library = new ModuleScope(library, LIBRARY_PREFIX);
    }

    /** {@code sites} are those of {@code linked}, which is the program before any pass. */
    public Program lift(LlvmModule linked, List<RegionSite> sites, Set<String> pointerTargets) {
        ScalarRoles roles = new ScalarRoles(program.module, sites);
        List<Region> regions = sites.stream().map(site -> region(site, roles)).toList();
        for (String target : pointerTargets) {
            LlvmFunction function = program.module.function(target).orElseThrow();
            if (hasLiftableType(function)) {
                program.address(target);
                program.request(function);
            }
        }
        List<Function> functions = new ArrayList<>();
        while (!unlifted.isEmpty()) {
            functions.add(unlifted.remove().get());
        }
        return new Program(regions, functions, List.copyOf(symbols.values()));
    }

    private Region region(RegionSite site, ScalarRoles roles) {
        LlvmFunction body = program.module.function(site.body().name()).orElseThrow();
        FunctionLifter lifter = new FunctionLifter(program, body.signature(), body.blocks(), site.position());
        List<Var> parameters = lifter.parameters();
        List<Region.Capture> captures = new ArrayList<>();
        for (RegionSite.Capture capture : site.captures()) {
            captures.add(new Region.Capture(
                    parameters.get(RegionSite.OPENMP_PARAMETERS + captures.size()),
                    capture.variable().kind() == HostVariable.Kind.VALUE
                            ? capture.variable()
                            : capture.variable().as(roles.of(site, capture))));
        }
        return new Region(site.construct(), site.position(), captures, lifter.body());
    }

    private static boolean hasLiftableType(LlvmFunction function) {
        try {
            function.signature().types().forEach(Part::all);
            return !function.signature().variadic();
        } catch (Unliftable _) {
            return false;
        }
    }

    private static List<Type> partTypes(List<LlvmType> types) {
        return types.stream().flatMap(type -> Part.types(type).stream()).toList();
    }

    private final class ModuleScope implements Scope {
        private final LlvmModule module;
        private final String prefix;

        ModuleScope(LlvmModule module, String prefix) {
            this.module = module;
            this.prefix = prefix;
        }

        @Override
        public LlvmModule module() {
            return module;
        }

        @Override
        public Expr address(String name) {
            if (!prefix.isEmpty()) {
                throw new IllegalStateException("the device library uses the address of " + name);
            }
            String plain = Names.plain(name);
            symbols.computeIfAbsent(
                    plain,
                    _ -> new Program.HostSymbol(
                            plain,
                            module.global(name).map(GlobalVariables::describe).orElse(null),
                            module.global(name)
                                    .map(global -> ConstantBytes.of(global))
                                    .orElse("")));
            return new Expr.Symbol(plain);
        }

        @Override
        public Expr.Symbol callee(String name, LlvmType result, List<LlvmType> arguments) {
            ModuleScope owner = module.defines(name) ? this : library;
            String defined =
                    name.startsWith("@llvm.") ? "@__accrun_" + name.substring(1).replace('.', '_') : name;
            LlvmFunction function = owner.module
                    .function(defined)
                    .filter(LlvmFunction::isDefined)
                    .orElseThrow(() -> MissingFunctions.refusal(Names.plain(name)));
            String called = "'" + SourceNames.of(Names.plain(name)) + "'";
            if (function.signature().variadic()) {
                throw new Unliftable("the variadic function " + called);
            }
            List<LlvmType> types = function.signature().types();
            if (!Part.types(result).equals(Part.types(types.getFirst()))
                    || !partTypes(arguments).equals(partTypes(types.subList(1, types.size())))) {
                throw new Unliftable("a call of " + called + " that does not match its definition");
            }
            return owner.request(function);
        }

        Expr.Symbol request(LlvmFunction function) {
            String name = prefix + Names.plain(function.name());
            if (requested.add(name)) {
                unlifted.add(() -> lift(name, function.isDefined() ? function : module.forwarder(function)));
            }
            return new Expr.Symbol(name);
        }

        private Function lift(String name, LlvmFunction function) {
            Position position = Positions.of(function.subprogram());
            FunctionLifter lifter = new FunctionLifter(this, function.signature(), function.blocks(), position);
            String sourceName = function.subprogram().text("name");
            List<Type> result = Part.types(function.signature().result());
            return new Function(
                    name,
                    sourceName.isEmpty() ? SourceNames.of(Names.plain(function.name())) : sourceName,
                    position,
                    lifter.parameters(),
                    result.size() == 1 ? result.getFirst() : null,
                    lifter.body());
        }
    }
}
