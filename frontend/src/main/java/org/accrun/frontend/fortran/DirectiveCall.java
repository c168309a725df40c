package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;
import org.jspecify.annotations.Nullable;

/** Builds a call of the runtime for a directive: its site and its values, as {@code accrun_abi.h} defines them. */
final class DirectiveCall {
    private static final String ANY_DEVICE = "none";

    private final FirCode code;
    private final Operation directive;
    private final StringBuilder text;
    private final List<SsaValue> values = new ArrayList<>();

    /** The rows that each {@code device_type} has, by its name. */
    private final Map<String, List<Runnable>> tuned = new LinkedHashMap<>();

    DirectiveCall(FirCode code, String name, Operation directive) {
        this.code = code;
        this.directive = directive;
        Position position = code.unit().position(directive);
        text = new StringBuilder(name + " " + position.line() + " " + position.column() + " "
                + position.file().replace('\n', ' ') + "\n");
    }

    void row(String clause, List<SsaValue> rowValues, String rowText) {
        text.append(clause)
                .append(" 0 ")
                .append(rowValues.size())
                .append(rowText.isEmpty() ? "" : " " + rowText)
                .append('\n');
        values.addAll(rowValues);
    }

    /** Adds a row if the clause has values. */
    void optional(String clause, List<SsaValue> rowValues) {
        if (!rowValues.isEmpty()) {
            row(clause, rowValues, "");
        }
    }

    /** Adds a row without values if the directive has the attribute. */
    void flag(String clause, String attribute) {
        if (directive.has(attribute)) {
            row(clause, List.of(), "");
        }
    }

    /**
     * Adds a clause that may follow {@code device_type}.
     *
     * @param stem how the names of the attributes begin that tell which operands are for which type
     */
    void tunable(String clause, String stem, List<SsaValue> operands) {
        List<String> types = directive.list(stem + "DeviceType");
        List<String> sizes = directive.list(stem + "Segments");
        List<String> numbered = clause.equals("wait") ? directive.list("hasWaitDevnum") : List.of();
        int at = 0;
        for (int i = 0; i < types.size(); i++) {
            List<SsaValue> own = operands.subList(at, at + (sizes.isEmpty() ? 1 : Integer.parseInt(sizes.get(i))));
            int device = !numbered.isEmpty() && numbered.get(i).equals("true") ? 1 : 0;
            at += own.size();
            forType(types.get(i), () -> {
                optional("devnum", own.subList(0, device));
                row(clause, own.subList(device, own.size()), "");
            });
        }
        directive.list(clause + "Only").forEach(type -> forType(type, () -> row(clause, List.of(), "")));
    }

    private void forType(String attribute, Runnable rows) {
        String type = MlirScanner.word(attribute);
        if (type.equals(ANY_DEVICE)) {
            rows.run();
        } else {
            tuned.computeIfAbsent(deviceName(attribute), _ -> new ArrayList<>()).add(rows);
        }
    }

    /** As {@code device_type} spells it, with {@code none} for the clauses that follow none. */
    static String deviceName(String attribute) {
        return MlirScanner.word(attribute).replace("star", "*");
    }

    void add(DataItem item) {
        Storage storage = new Storage(code, item.variable());
        String clause = item.clause();
        if (clause.equals("attach") || clause.equals("detach")) {
            addPointer(clause, item.variable(), item.name());
        } else if (!item.isSection()
                && Storage.isOpenEnded(item.variable())
                && clause.matches("present|deviceptr|no_create")) {
            row(clause, List.of(storage.base(), storage.elementBytes(), code.index(0)), item.name());
        } else if (!item.isSection()
                && (clause.matches("(first)?private|reduction|deviceptr")
                        || (storage.rank() == 0 && !item.variable().type().holdsDescriptor()))) {
            row(clause, List.of(storage.base(), storage.bytes(), code.index(0)), item.name());
        } else {
            section(clause, item.variable(), storage, item.name(), dimension -> item.range(code, storage, dimension));
        }
    }

    /** Adds the descriptor of an allocatable or a pointer. */
    void addPointer(String clause, SsaValue variable, String name) {
        row(clause + ",described", descriptor(variable), name);
    }

    /** Adds all of an allocatable's or a pointer's data. */
    void addWhole(String clause, SsaValue variable, String name) {
        Storage storage = new Storage(code, variable);
        section(
                clause,
                variable,
                storage,
                name,
                dimension -> new DataItem.Range(code.index(0), code.atLeastZero(storage.extent(dimension))));
    }

    private void section(
            String clause, SsaValue variable, Storage storage, String name, IntFunction<DataItem.Range> ranges) {
        boolean attaches = variable.type().holdsDescriptor()
                && !Storage.has(variable, "optional")
                && !clause.matches("(first)?private|reduction");
        List<SsaValue> all = new ArrayList<>(
                attaches ? descriptor(variable) : List.of(storage.base(), code.index(0), code.index(0)));
        for (int d = storage.rank() - 1; d >= 0; d--) {
            DataItem.Range range = ranges.apply(d);
            all.addAll(List.of(range.first(), range.length(), storage.stride(d), storage.lower(d)));
        }
        all.addAll(List.of(code.index(0), code.index(1), storage.elementBytes(), code.index(0)));
        row(clause + ",described", all, name);
    }

    private List<SsaValue> descriptor(SsaValue variable) {
        return List.of(variable, code.index(Storage.descriptorBytes(variable.type())), code.index(1));
    }

    /** Carries out a directive that has no block. */
    void carryOut() {
        call("__accrun_directive", null);
    }

    /** Enters a construct, and gives what {@link #leave} needs. */
    SsaValue enter() {
        return code.spill(call("__accrun_begin", FirType.I64).result());
    }

    static void leave(FirCode code, SsaValue construct) {
        code.call("__accrun_end", null, construct);
    }

    Operation call(String function, @Nullable FirType result) {
        tuned.forEach((type, rows) -> {
            row("device_type", List.of(), type);
            rows.forEach(Runnable::run);
        });
        SsaValue array = values.isEmpty()
                ? code.nothing()
                : code.local(FirType.I64.array(List.of(String.valueOf(values.size()))));
        for (int i = 0; i < values.size(); i++) {
            SsaValue value = values.get(i);
            code.store(
                    code.convert(value.type().is("logical") ? code.convert(value, FirType.I1) : value, FirType.I64),
                    code.word(array, i));
        }
        return code.call(function, result, code.string(text.toString()), array);
    }
}
