package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.frontend.lift.SourceNames;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** Turns a call of one of {@link OpenAccInterfaces} into one of the routine for C. Other calls stay. */
final class RoutineCalls {
    private RoutineCalls() {}

    static void lower(FirCode code, Operation call) {
        String callee = call.text("callee");
        if (!callee.startsWith(OpenAccInterfaces.REWRITTEN)) {
            code.operations().add(call);
            return;
        }
        String[] words = callee.substring(OpenAccInterfaces.REWRITTEN.length()).split("_", 2);
        String routine = words[1];
        if (words[0].contains("p")) {
            attachment(code, call, routine);
            return;
        }
        List<SsaValue> arguments = new ArrayList<>();
        for (int i = 1; i < words[0].length(); i++) {
            arguments.addAll(argument(code, words[0].charAt(i), call.operand(i - 1)));
        }
        FirType result =
                switch (words[0].charAt(0)) {
                    case 'i', 'l' -> FirType.I32;
                    case 'z' -> routine.equals("acc_get_cuda_stream") ? FirType.POINTER : FirType.I64;
                    case 'c' -> FirType.POINTER;
                    default -> routine.matches("acc_(p|present_or_)?(copyin|create)") ? FirType.POINTER : null;
                };
        Operation made = code.call(
                routine.equals("acc_get_property_string") ? "__accrun_property_text" : routine, result, arguments, 0);
        if (!call.results().isEmpty()) {
            call.result()
                    .replaceBy(
                            result(code, routine, made.result(), call.result().type()));
        }
    }

    /** The bounds must go with the pointer, and only a directive can say so. */
    private static void attachment(FirCode code, Operation call, String routine) {
        SsaValue actual = call.operand(0).unconverted();
        while (actual.isFrom("fir.rebox")) {
            actual = actual.definer().operand(0);
        }
        if (!actual.isFrom("fir.load") || !actual.definer().operand(0).type().holdsDescriptor()) {
            throw code.unit().refusal(call, routine + " needs a pointer or an allocatable");
        }
        boolean attaches = routine.startsWith("acc_attach");
        DirectiveCall directive = new DirectiveCall(code, attaches ? "enter_data" : "exit_data", call);
        directive.addPointer(attaches ? "attach" : "detach", actual.definer().operand(0), Captures.nameOf(actual));
        directive.optional("async", call.operands().subList(1, call.operands().size()));
        if (routine.contains("finalize")) {
            directive.row("finalize", List.of(), "");
        }
        directive.carryOut();
    }

    private static SsaValue result(FirCode code, String routine, SsaValue value, FirType type) {
        if (type.is("type")) {
            return code.load(code.convert(code.spill(code.convert(value, FirType.BYTES)), type.in("ref")));
        } else if (routine.startsWith("acc_wait_any")) {
            // An array counts from 1, and -1 still means that there is no queue.
            return code.select(code.less(value, code.i32(0)), value, code.plus(value, code.i32(1)));
        }
        return code.convert(value.type().equals(FirType.POINTER) ? code.convert(value, FirType.BYTES) : value, type);
    }

    private static List<SsaValue> argument(FirCode code, char letter, SsaValue passed) {
        if ("inz".indexOf(letter) >= 0) {
            return List.of(letter == 'n' ? code.convert(passed, FirType.I64) : passed);
        }
        SsaValue actual = passed.unconverted();
        while (actual.isFrom("fir.rebox") && actual.type().element().is("none")) {
            actual = actual.definer().operand(0);
        }
        Storage storage = new Storage(code, actual);
        FirType element = (actual.isFrom("fir.embox") ? actual.definer().operand(0) : actual)
                .type()
                .element();
        return switch (letter) {
            case 'w' ->
                List.of(code.offset(storage.base(), code.minus(code.index(0), storage.bytesBelow())), storage.bytes());
            case 's' -> List.of(storage.base(), storage.elementBytes());
            case 'd' ->
                List.of(
                        element.is("type") && element.name().contains("__builtin_c_")
                                ? code.load(code.convert(storage.base(), FirType.BYTES.in("ref")))
                                : storage.base());
            default -> List.of(storage.base());
        };
    }

    /** Leaves a constant for each {@code bind} clause, which holds a procedure and then its stand-in. */
    static void bind(FortranUnit unit) {
        for (Operation routine : unit.top().stream()
                .filter(operation -> operation.is("acc.routine"))
                .toList()) {
            Stream<String> names =
                    Stream.concat(routine.list("bindIdName").stream(), routine.list("bindStrName").stream());
            names.limit(1).map(MlirScanner::unquote).forEach(name -> bind(unit, routine, name));
        }
    }

    private static void bind(FortranUnit unit, Operation routine, String name) {
        Operation host = unit.symbol(routine.text("func_name")).orElseThrow();
        String standIn = unit.symbol(name)
                .or(() -> unit.top().stream()
                        .filter(function -> function.is("func.func")
                                && SourceNames.ofFortran(function.text("sym_name"))
                                        .equalsIgnoreCase(name))
                        .findFirst())
                .map(function -> function.text("sym_name"))
                .orElse(name);
        if (unit.symbol(standIn).isEmpty()) {
            unit.add(new Operation("func.func", routine.location())
                    .holding(List.of())
                    .with("sym_name", MlirScanner.quote(standIn))
                    .with("sym_visibility", "\"private\"")
                    .with("function_type", host.get("function_type")));
        }
        FirCode code = new FirCode(unit, routine.location());
        SsaValue pair = code.add("fir.undefined").giving(FirType.of("tuple<!fir.ptr<i8>, !fir.ptr<i8>>"));
        List<String> functions = List.of(host.text("sym_name"), standIn);
        for (int i = 0; i < functions.size(); i++) {
            SsaValue address = code.address(
                    functions.get(i),
                    FirType.of(unit.symbol(functions.get(i)).orElseThrow().get("function_type")));
            SsaValue pointer = code.convert(address, FirType.BYTES);
            pair = code.add("fir.insert_value", pair, pointer)
                    .with("coor", "[" + i + " : index]")
                    .giving(pair.type());
        }
        String symbol = "__accrun_bind_" + host.text("sym_name");
        if (unit.symbol(symbol).isEmpty()) {
            unit.constant(symbol, "weak", code, pair);
        }
    }
}
