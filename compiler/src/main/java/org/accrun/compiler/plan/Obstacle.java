package org.accrun.compiler.plan;

import org.accrun.compiler.analysis.Dependences;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Why a loop runs in order.
 *
 * @param variable the user's name for what carries the dependence, or empty
 * @param reason a clause that completes "this loop runs in order: "
 * @param remedy a change to the source that would help, or empty where there is none or the reason names it
 */
public record Obstacle(String variable, String reason, String remedy) {
    static final Obstacle ASKED = new Obstacle("", "it is sequential by its directive", "");

    static final Obstacle PRINTS = new Obstacle(
            "", "it prints; add `#pragma acc loop independent` if the order of the output does not matter", "");

    static final Obstacle WIDE_ATOMIC = new Obstacle(
            "",
            "no device has this atomic operation on a long double or a complex number; use a reduction or a double, or only add to the complex number",
            "");

    private static final String IF_INDEPENDENT = "; add `#pragma acc loop independent` if that never happens";

    static Obstacle uncounted(Stmt loop) {
        if (Trees.bodies(loop).getFirst().getLast() instanceof Stmt.Trap) {
            return new Obstacle("", "its first iteration stops the program", "");
        }
        return new Obstacle(
                "",
                "its number of iterations is not known when it starts, because it can be left early, may change its own counter or bound, or tests more than those",
                "write it as a `for` loop with a fixed bound and no `break`, and record the result in a reduction");
    }

    static Obstacle carried(Var variable) {
        String name = variable.name().isEmpty() ? "a value" : "`" + variable.name() + "`";
        return new Obstacle(
                variable.name(),
                name + " is carried from one iteration to the next, and is not a reduction",
                "compute " + name + " from the index in each iteration, or only accumulate into it with one operator");
    }

    static Obstacle of(Dependences.Conflict conflict) {
        Access written = conflict.first().access();
        Access other = conflict.second().access();
        String verb = conflict.second().kind() == Touch.Kind.READ ? "reads" : "writes";
        String meeting =
                "one iteration %s an element of " + name(written) + at(written) + " that another " + verb + at(other);
        return new Obstacle(
                written.name(),
                switch (conflict.cause()) {
                    case SUBSCRIPTS -> meeting.replaceFirst("%s", "writes");
                    case AGAINST_DIRECTIVE ->
                        meeting.replaceFirst("%s", "writes")
                                + ", which is a race with other compilers; add `seq`, or `private` for scratch space, or `independent` to allow the race";
                    case UNKNOWN_SUBSCRIPT ->
                        "a subscript is not linear in the loop's index, so " + meeting.replaceFirst("%s", "may write")
                                + IF_INDEPENDENT;
                    case OVERLAP ->
                        name(written) + " and " + name(other) + " overlap in memory, so "
                                + meeting.replaceFirst("%s", "writes");
                    case UNKNOWN_POINTER ->
                        "the loop follows pointers that are not known at the launch, so "
                                + meeting.replaceFirst("%s", "may write") + IF_INDEPENDENT;
                    case SHARED_ROWS ->
                        "its rows overlap each other or another array, so " + meeting.replaceFirst("%s", "may write")
                                + IF_INDEPENDENT;
                    case TOO_MANY_ACCESSES ->
                        "it has too many accesses to " + name(written) + " to rule out that two iterations meet"
                                + IF_INDEPENDENT;
                },
                switch (conflict.cause()) {
                    case SUBSCRIPTS ->
                        "write the new values of " + name(written)
                                + " to a second array, or if iterations only add to an element, put `#pragma acc atomic` before that line";
                    case OVERLAP -> "give the result memory of its own";
                    case AGAINST_DIRECTIVE, UNKNOWN_SUBSCRIPT, UNKNOWN_POINTER, SHARED_ROWS, TOO_MANY_ACCESSES -> "";
                });
    }

    private static String name(Access access) {
        return access.name().isEmpty() ? "an array" : "`" + access.name() + "`";
    }

    private static String at(Access access) {
        int line = access.position().inUserCode().line();
        return line > 0 ? " (line " + line + ")" : "";
    }
}
