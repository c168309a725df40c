package org.accrun.tests.fuzz;

import java.util.Collections;
import java.util.List;

/** Random statements, other than the loops of a nest. Braces end and start lines, which is what indents them later. */
final class Statements {
    private final Dice dice;
    private final Expressions expressions;
    private final StringBuilder functions = new StringBuilder();
    /** All atomic updates of a case use one operator, so that their order does not matter. */
    private final String atomicOperator;

    private final CType atomicType;

    Statements(Dice dice, Expressions expressions) {
        this.dice = dice;
        this.expressions = expressions;
        this.atomicType = dice.type();
        this.atomicOperator = atomicType.isFloat() ? dice.pick("+", "-") : dice.pick("+", "+", "-", "^", "|", "&");
    }

    CType atomicType() {
        return atomicType;
    }

    /** The definitions of the functions that the statements call. */
    String functions() {
        return functions.toString();
    }

    /** Statements whose variables stay in {@code scope}. {@code depth} limits their nesting. */
    String sequence(Scope scope, int count, int depth) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(dice.chance(20) ? declaration(scope) : "");
            text.append(dice.part(depth > 0 && dice.chance(35) ? compound(scope, depth - 1) : simple(scope), ""));
        }
        return text.toString();
    }

    private String block(Scope outer, int depth) {
        Scope scope = outer.inner();
        String body = sequence(scope, dice.between(1, 2), depth);
        boolean jumps = !scope.jumps.isEmpty() && dice.wild(30);
        return body
                + (jumps
                        ? dice.part("if (" + expressions.condition(scope) + ") " + dice.pick(scope.jumps) + ";\n", "")
                        : "");
    }

    private String declaration(Scope scope) {
        if (dice.wild(15)) {
            String name = dice.name("t");
            String text = "unsigned %s[4] = {%s, 5, %s};\n"
                    .formatted(name, expressions.fitting(scope, CType.UINT), expressions.fitting(scope, CType.UINT));
            scope.scratch.add(name);
            return text;
        }
        Value variable = Value.held(dice.name("x"), dice.type());
        String text = variable.type().text + " " + assignment(scope, variable);
        scope.addVariable(variable);
        return text;
    }

    String assignment(Scope scope, Value target) {
        return target.text() + " = " + expressions.fitting(scope, target.type()) + ";\n";
    }

    String accumulation(Scope scope, Accumulator accumulator) {
        return accumulator.update(dice, expressions.any(scope), dice.pick(scope.readable));
    }

    private String simple(Scope scope) {
        int kind = dice.between(0, 19);
        if (kind < 3 && !scope.accumulators.isEmpty()) {
            return accumulation(scope, dice.pick(scope.accumulators));
        }
        if (dice.wild(6) && scope.hasArrays()) {
            return atomic(scope);
        }
        Value target;
        if (!scope.hasArrays() || (kind < 8 && !scope.assignable.isEmpty())) {
            target = dice.pick(scope.assignable);
        } else {
            target = kind < 11 && !scope.scratch.isEmpty() ? expressions.scratch(scope) : expressions.output(scope);
        }
        if (dice.chance(30)) {
            return target.text() + " = "
                    + expressions
                            .arithmetic("+", target, expressions.any(scope))
                            .fitting(target.type())
                            .text() + ";\n";
        }
        return scope.hasArrays() && dice.wild(12) ? call(scope, target) : assignment(scope, target);
    }

    private String atomic(Scope scope) {
        String update = "#pragma acc atomic update\nbins[%s] " + atomicOperator + "= %s;\n";
        if (dice.chance(25)) {
            // Each ticket is drawn once, whichever iteration draws it.
            return "{\nint ticket;\n#pragma acc atomic capture\nticket = tickets[0]++;\n"
                    + update.formatted("ticket % 8", "ticket % 5") + "}\n";
        }
        return update.formatted(
                expressions.any(scope).below("8"),
                expressions.any(scope).cast(CType.FLOAT).cast(atomicType).text());
    }

    private String compound(Scope scope, int depth) {
        return switch (dice.between(dice.wild(100) ? 0 : 4, 9)) {
            case 0 -> selection(scope, depth);
            case 1 -> forwardJump(scope, depth);
            case 2, 3, 4 -> repetition(scope, depth);
            default -> {
                String then = block(scope, depth);
                String otherwise = dice.chance(40) ? dice.part("} else {\n" + block(scope, depth), "") : "";
                yield dice.part(
                        "if (" + expressions.condition(scope) + ") {\n" + then + otherwise + "}\n",
                        "{\n" + then + "}\n");
            }
        };
    }

    private String selection(Scope scope, int depth) {
        StringBuilder text =
                new StringBuilder("switch (" + expressions.any(scope).below("6") + ") {\n");
        for (String label : List.of("case 0", "case 1: case 4", "default", "case 5")) {
            if (dice.chance(70)) {
                text.append(dice.part(
                        label + ": {\n" + block(scope, depth) + (dice.chance(70) ? "break;\n" : "") + "}\n", ""));
            }
        }
        return text + "}\n";
    }

    private String forwardJump(Scope outer, int depth) {
        String label = dice.name("skip");
        Scope scope = outer.inner();
        scope.jumps.addAll(Collections.nCopies(3, "goto " + label));
        return "{\n" + block(scope, depth + 1) + "}\n" + label + ":;\n";
    }

    /** A loop of at most four rounds. */
    private String repetition(Scope outer, int depth) {
        String counter = dice.name("k");
        String limit = dice.pick("3", "4", dice.pick(outer.readable).below("5"));
        Scope scope = outer.inner();
        scope.readable.add(new Value(counter, CType.INT, 5));
        String form = dice.pick(
                "for (int K = 0; K < 4 && K < LIMIT; K++) {\nBODY}\n",
                "for (int K = LIMIT; K > 0; K--) {\nBODY}\n",
                "for (int K = 0; K < 3; K++) {\nBODY}\n",
                "{\nint K = 0;\ndo {\nK++;\nBODY} while (K < LIMIT);\n}\n",
                "{\nint K = 0;\nwhile (K++ < LIMIT) {\nBODY}\n}\n",
                "{\nint K = 0;\nagain_K: {\nBODY}\nif (++K < LIMIT) goto again_K;\n}\n",
                "{\nint K = LIMIT;\nif (K & 1) goto inside_K;\nagain_K: K--;\ninside_K: {\nBODY}\nif (K > 1) goto again_K;\n}\n");
        if (!form.contains("goto")) {
            scope.jumps.addAll(List.of("break", "continue"));
        }
        return form.replace("K", counter).replace("LIMIT", limit).replace("BODY", block(scope, depth));
    }

    /** Calls a new function, which takes a struct by value and answers with its result or through a pointer. */
    private String call(Scope caller, Value target) {
        String name = dice.name("f") + "_@";
        CType type = target.type();
        List<Value> members = List.of(Value.held("p.first", dice.type()), Value.held("p.second", dice.type()));
        Value result = Value.held("result", type);
        Scope scope = new Scope();
        members.forEach(scope::addVariable);
        scope.addVariable(result);
        boolean returns = dice.chance(60);
        String leave = returns ? "return result" : "return (void)(*out = result)";
        scope.jumps.add(leave);
        String pair = "struct " + name + "_pair";
        String definition =
                "%s { %s first; %s second; };\n#pragma acc routine seq\nstatic %s%s %s(%1$s p%s) {\n%s result = %s;\n%s%s;\n}\n"
                        .formatted(
                                pair,
                                members.get(0).type().text,
                                members.get(1).type().text,
                                dice.pick("", "__attribute__((noinline)) "),
                                returns ? type.text : "void",
                                name,
                                returns ? "" : ", " + type.text + " *out",
                                type.text,
                                members.get(0).fitting(type).text(),
                                sequence(scope, dice.between(1, 3), 2),
                                leave);
        functions.append(dice.part(definition, "#define " + name + "(...) 0\n"));
        String argument = "(%s){%s, %s}"
                .formatted(
                        pair,
                        expressions.fitting(caller, members.get(0).type()),
                        expressions.fitting(caller, members.get(1).type()));
        return (returns ? "%s = %s(%s);\n" : "%2$s(%3$s, &%1$s);\n").formatted(target.text(), name, argument);
    }
}
