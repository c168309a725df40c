package org.accrun.frontend.rewrite;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Token;
import org.accrun.frontend.directive.TokenRuns;
import org.accrun.frontend.directive.Variable;

/** One variable or section of a clause, in generated code. Its base is evaluated once, into a pointer. */
final class Section {
    private final Code code;
    private final Variable variable;
    private final boolean hasAddress;
    private final String pointer;

    /** @param guard a variable that is false when the base must not be evaluated, or empty */
    Section(Code code, Variable variable, String guard) {
        this.code = code;
        this.variable = variable;
        Expression base = variable.base();
        boolean isThis = base.text().equals("this");
        this.hasAddress = variable.ranges().isEmpty() || !(isThis || isComputed(base.tokens()));
        // A bare `this` means the object, as it does for nvc.
        String address = "&" + Code.of(base) + (hasAddress && !isThis ? "" : "[0]");
        this.pointer = code.let(guard.isEmpty() ? address : guard + " ? " + address + " : 0");
        if (code.dialect() == Dialect.CPP) {
            for (int dimension = 0; dimension + 1 < ranges().size(); dimension++) {
                code.require(
                        "!" + code.dialect().isContainer(element(dimension)),
                        variable.position(),
                        "only the first dimension of a section can be a container; name each row by itself");
            }
        }
    }

    /** Whether the base is a value such as {@code v.data()} or {@code (a + k)}, rather than an object. */
    private static boolean isComputed(List<Token> base) {
        if (!base.getLast().is(")")) {
            return false;
        }
        if (!base.getFirst().is("(")) {
            return !base.getFirst().is("*");
        }
        List<Token> inside = base.subList(1, base.size() - 1);
        boolean cast = IntStream.range(1, inside.size())
                .anyMatch(i -> inside.get(i - 1).is(")") && inside.get(i).isWord());
        return inside.isEmpty()
                || cast
                || Stream.of("+", "-", "&").anyMatch(operator -> TokenRuns.indexOf(inside, operator) >= 0)
                || isComputed(inside);
    }

    List<Variable.Range> ranges() {
        return variable.ranges();
    }

    /** The address of a variable that has no ranges. */
    String pointer() {
        return pointer;
    }

    /** The base. */
    String value() {
        return hasAddress ? "(*" + pointer + ")" : pointer;
    }

    /** An element of a dimension, for its type. */
    String element(int dimension) {
        return value() + "[0]".repeat(dimension + 1);
    }

    String lower(int dimension) {
        Expression lower = ranges().get(dimension).lower();
        return lower == null ? "0L" : "(long) " + Code.of(lower);
    }

    /** The address of the base, its size, and whether it is a pointer. */
    List<String> storage() {
        Dialect dialect = code.dialect();
        String address = "(long) " + pointer;
        if (!hasAddress) {
            return List.of(address, "0", "0");
        }
        if (ranges().isEmpty()) {
            return List.of(address, Dialect.sizeOf(value()), dialect.isPointer(value()));
        }
        if (dialect == Dialect.CPP) {
            return List.of(
                    "(" + dialect.isContainer(value()) + " ? (long) &" + element(0) + " : " + address + ")",
                    dialect.sizeIfFixed(value()),
                    dialect.isPointer(value()));
        }
        boolean open = ranges().getFirst().length() == null;
        return List.of(
                address, open ? Dialect.sizeOf(value()) : dialect.sizeIfFixed(value()), dialect.isPointer(value()));
    }
}
