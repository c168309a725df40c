package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.frontend.lift.SourceNames;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** The {@code declare} directive. An allocatable that it names is on the device for as long as it is allocated. */
final class Declares {
    /** flang marks where such a variable is allocated and freed, with the name of a function that is not needed. */
    private static final Pattern ACTION =
            Pattern.compile("(postAlloc|preDealloc|postDealloc) = @\"?([^ ,>]*)_acc_declare_\\w+");

    private record Entered(SsaValue construct, List<DataItem> items) {}

    private final FortranUnit unit;
    private final Operation function;
    private final Map<SsaValue, Entered> entered = new HashMap<>();
    private final Map<String, SsaValue> variables = new HashMap<>();

    Declares(FortranUnit unit, Operation function) {
        this.unit = unit;
        this.function = function;
    }

    /** Has those of modules and common blocks carried out when the program starts, and drops flang's own functions. */
    static void lowerGlobal(FortranUnit unit) {
        List<String> constructors = new ArrayList<>();
        for (Operation constructor : unit.top().stream()
                .filter(operation -> operation.is("acc.global_ctor"))
                .toList()) {
            FirCode code = new FirCode(unit, constructor.location());
            DirectiveCall call = new DirectiveCall(code, "declare", constructor);
            for (Operation operation : constructor.body().getFirst().operations()) {
                if (operation.is("acc.declare_enter")) {
                    DataItem.of(operation.operands()).forEach(item -> addGlobal(code, call, item));
                } else if (!operation.name().startsWith("acc.")) {
                    code.operations().add(operation);
                }
            }
            call.carryOut();
            code.add("llvm.return");
            constructors.add(unit.fresh("__accrun_declare"));
            unit.function(constructors.getLast(), List.of(code.block()), constructor.location())
                    .with("function_type", "!llvm.func<void ()>")
                    .with("linkage", "#llvm.linkage<internal>")
                    .rename("llvm.func");
        }
        if (!constructors.isEmpty()) {
            unit.add(new Operation("llvm.mlir.global_ctors", "unknown")
                    .with(
                            "ctors",
                            constructors.stream()
                                    .map(name -> "@" + name)
                                    .toList()
                                    .toString())
                    .with(
                            "priorities",
                            Collections.nCopies(constructors.size(), "65535 : i32")
                                    .toString())
                    .with(
                            "data",
                            Collections.nCopies(constructors.size(), "#llvm.zero")
                                    .toString()));
        }
        unit.top()
                .removeIf(operation -> operation.name().startsWith("acc.global_")
                        || operation.text("sym_name").matches(".*_acc_declare_(post|pre)_(de)?alloc"));
    }

    /** Of an allocatable, only the descriptor is there from the start. */
    private static void addGlobal(FirCode code, DirectiveCall call, DataItem item) {
        SsaValue variable = item.variable();
        SsaValue bytes = variable.type().holdsDescriptor()
                ? code.index(Storage.descriptorBytes(variable.type()))
                : new Storage(code, variable).bytes();
        call.row(item.clause(), List.of(variable, bytes, code.index(0)), item.name());
    }

    /** The text of a {@code scope} row. Constructs of different procedures never enclose each other. */
    static String scope(FortranUnit unit, Operation function, long first, long last) {
        return Integer.toHexString(unit.position(function).hashCode()) + function.text("sym_name") + " " + first + " "
                + last;
    }

    void enter(FirCode code, Operation directive) {
        List<DataItem> items = DataItem.of(directive.operands());
        DirectiveCall call = new DirectiveCall(code, "declare", items.getFirst().entry());
        items.forEach(call::add);
        call.row("scope", List.of(), scope(unit, function, 0, Integer.MAX_VALUE));
        entered.put(directive.result(), new Entered(call.enter(), items));
    }

    /** flang does not mark where it frees a local allocatable at the end of its procedure. */
    void leave(FirCode code, Operation directive) {
        Entered construct = Objects.requireNonNull(entered.get(directive.operand(0)));
        DirectiveCall.leave(code, construct.construct());
        for (DataItem item : construct.items()) {
            SsaValue variable = item.variable();
            if (Storage.has(variable, "allocatable")
                    && variable.definer().operand(0).isFrom("fir.alloca")) {
                act(code, directive, variable, false);
            }
        }
    }

    /** Runs {@code lowering} for an operation, which may allocate or free a variable that {@code declare} names. */
    void around(FirCode code, Operation operation, Runnable lowering) {
        Matcher action = ACTION.matcher(operation.get("acc.declare_action"));
        operation.remove("acc.declare_action");
        Map<String, SsaValue> marked = new HashMap<>();
        action.results().forEach(found -> marked.put(found.group(1), variable(found.group(2), operation)));
        if (marked.get("preDealloc") instanceof SsaValue freed) {
            act(code, operation, freed, false);
        }
        lowering.run();
        // Mapping an array that is not allocated tells the device so.
        if (marked.getOrDefault("postAlloc", marked.get("postDealloc")) instanceof SsaValue changed) {
            act(code, operation, changed, true);
        }
    }

    private SsaValue variable(String unique, Operation operation) {
        return variables.computeIfAbsent(
                unique,
                name -> function.inside().stream()
                        .filter(declaration -> declaration.is("hlfir.declare")
                                && declaration.text("uniq_name").equals(name))
                        .findFirst()
                        .orElseThrow(() -> unit.refusal(
                                operation,
                                "accrun cannot tell which variable of a `declare` is allocated or freed here"))
                        .result());
    }

    private void act(FirCode code, Operation place, SsaValue variable, boolean allocates) {
        Operation declaration = variable.definer();
        String name = declaration.text("uniq_name");
        String clause = declaration.get("acc.declare")
                + unit.symbol(name).map(global -> global.get("acc.declare")).orElse("");
        if (clause.contains("acc_declare_link") || clause.contains("acc_present") || clause.contains("acc_deviceptr")) {
            return;
        }
        DirectiveCall call = new DirectiveCall(code, allocates ? "enter_data" : "exit_data", place);
        call.addWhole(allocates ? "create" : "delete", variable, SourceNames.ofFortran(name));
        if (!allocates) {
            call.row("finalize", List.of(), "");
        }
        call.carryOut();
    }
}
