package org.accrun.frontend.fortran;

import java.util.List;
import java.util.stream.Collectors;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** The directives that have no block. */
final class ExecutableDirectives {
    private ExecutableDirectives() {}

    static void lower(FirCode code, Operation directive) {
        DirectiveCall call = new DirectiveCall(code, directive.name().substring("acc.".length()), directive);
        List<List<SsaValue>> clauses = directive.segments();
        switch (directive.name()) {
            case "acc.enter_data", "acc.exit_data" -> {
                call.optional("if", clauses.get(0));
                call.optional("async", clauses.get(1));
                call.optional("devnum", clauses.get(2));
                call.optional("wait", clauses.get(3));
                call.flag("wait", "wait");
                DataItem.of(clauses.get(4)).forEach(call::add);
            }
            case "acc.update" -> {
                call.optional("if", clauses.get(0));
                call.tunable("async", "asyncOperands", clauses.get(1));
                call.tunable("wait", "waitOperands", clauses.get(2));
                DataItem.of(clauses.get(3)).forEach(call::add);
            }
            case "acc.wait" -> {
                call.optional("async", clauses.get(1));
                call.optional("devnum", clauses.get(2));
                call.row("wait", clauses.get(0), "");
                call.optional("if", clauses.get(3));
            }
            default -> {
                call.optional("default_async", directive.is("acc.set") ? clauses.getFirst() : List.of());
                call.optional("device_num", clauses.get(clauses.size() - 2));
                call.optional("if", clauses.getLast());
                List<String> types = directive.has("device_type")
                        ? List.of(directive.get("device_type"))
                        : directive.list("device_types");
                if (!types.isEmpty()) {
                    call.row(
                            "device_type",
                            List.of(),
                            types.stream().map(DirectiveCall::deviceName).collect(Collectors.joining(",")));
                }
            }
        }
        call.flag("async", "async");
        call.flag("finalize", "finalize");
        call.flag("if_present", "ifPresent");
        call.carryOut();
    }
}
