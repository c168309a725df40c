package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Expr;
import org.accrun.frontend.lift.Reductions.Kind;
import org.accrun.frontend.llvm.Metadata;

/** Finds the numbers in a struct that a reduction clause names. The operator applies to each by itself. */
final class ReducedMembers {
    private static final int MAX_RUNS = 64;
    private static final Set<String> BITWISE = Set.of("&", "|", "^");
    private static final Set<String> ARITHMETIC = Set.of("+", "*");

    /** Neighbouring numbers of one type, which have {@code size} bytes each, or in each part if they are complex. */
    record Run(Kind kind, int size, long offset, long bytes) {}

    private final String name;
    private final String operator;
    private final Position position;
    private final List<Run> runs = new ArrayList<>();
    private boolean uniform;

    ReducedMembers(String name, String operator, Position position) {
        this.name = name;
        this.operator = operator;
        this.position = position;
    }

    /** The runs in so many bytes of an array of the struct. */
    List<Run> runs(SourceType struct, Expr bytes) {
        add(struct, name, 0);
        uniform = runs.size() == 1 && runs.getFirst().bytes() == struct.bytes();
        if (!uniform) {
            if (!(bytes instanceof Expr.Const known)) {
                throw refusal("needs a constant length, because the members of " + struct + " differ in type");
            }
            for (long offset = struct.bytes(); offset < known.bits(); offset += struct.bytes()) {
                add(struct, name, offset);
            }
        }
        return runs;
    }

    /** Whether the one run that {@link #runs} gave goes on through all elements. */
    boolean isUniform() {
        return uniform;
    }

    private void add(SourceType type, String path, long offset) {
        if (type.isArray()) {
            for (long at = 0; at < type.bytes(); at += Math.max(1, type.base().bytes())) {
                add(type.base(), path, offset + at);
            }
        } else if (type.isStruct()) {
            if (type.node().text("tag").equals("DW_TAG_union_type") || type.bytes() == 0) {
                throw refusal("cannot take " + path + " apart, whose type is " + type);
            }
            if (type.node().text("identifier").matches("_ZTS(NSt3__1|St)7complexI[fde]EE?")) {
                number(Kind.COMPLEX, type, path, offset);
            } else {
                type.node().node("elements").nodes().forEach(element -> member(element, path, offset));
            }
        } else {
            number(kind(type, path), type, path, offset);
        }
    }

    private void member(Metadata element, String path, long offset) {
        if (SourceType.isField(element) || element.text("tag").equals("DW_TAG_inheritance")) {
            String inner = element.text("name").isEmpty() ? path : path + "." + element.text("name");
            if (element.text("flags").contains("DIFlagBitField")) {
                throw refusal("cannot reduce the bit-field " + inner);
            }
            add(new SourceType(element.node("baseType")), inner, offset + element.number("offset") / 8);
        }
    }

    private Kind kind(SourceType type, String path) {
        return switch (type.node().text("encoding")) {
            case "DW_ATE_signed", "DW_ATE_signed_char" -> Kind.SIGNED;
            case "DW_ATE_unsigned", "DW_ATE_unsigned_char", "DW_ATE_UTF" -> Kind.UNSIGNED;
            case "DW_ATE_float" -> Kind.FLOATING;
            case "DW_ATE_boolean" -> Kind.BOOLEAN;
            case "DW_ATE_complex_float" -> Kind.COMPLEX;
            default -> throw refusal("needs numbers, but " + path + " has the type " + type);
        };
    }

    private void number(Kind kind, SourceType type, String path, long offset) {
        if (kind == Kind.COMPLEX
                ? !ARITHMETIC.contains(operator)
                : kind == Kind.FLOATING && BITWISE.contains(operator)) {
            throw refusal("does not apply to " + path + ", whose type is " + type);
        }
        int size = (int) (kind == Kind.COMPLEX ? type.bytes() / 2 : type.bytes());
        Run last = runs.isEmpty() ? null : runs.getLast();
        if (last != null && last.kind() == kind && last.size() == size && last.offset() + last.bytes() == offset) {
            runs.set(runs.size() - 1, new Run(kind, size, last.offset(), last.bytes() + type.bytes()));
        } else if (runs.size() < MAX_RUNS) {
            runs.add(new Run(kind, size, offset, type.bytes()));
        } else {
            throw refusal("changes type more than " + MAX_RUNS + " times from one member to the next");
        }
    }

    private Failure refusal(String complaint) {
        return Failure.program(
                position,
                "the reduction '" + operator + ":" + name + "' " + complaint + "; name its members in the clause");
    }
}
