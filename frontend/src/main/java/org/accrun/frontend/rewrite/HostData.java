package org.accrun.frontend.rewrite;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Token;
import org.accrun.frontend.directive.TokenRuns;
import org.accrun.frontend.directive.Variable;

/** The {@code host_data} construct: inside it, each {@code use_device} name stands for the device's copy. */
final class HostData {
    private HostData() {}

    static void rewrite(TranslationUnit unit, int pragma, int end, Directive directive) {
        Code code = new Code(unit);
        String condition = Site.condition(code, directive);
        Map<String, String> shadows = new LinkedHashMap<>();
        for (Variable written : directive.variables(ClauseKind.USE_DEVICE)) {
            Expression name = written.base();
            Variable variable = new Variable(name, name, List.of());
            Section host = new Section(code, variable, "");
            Site site = new Site(code, "host_data", directive.position(), condition);
            site.add("use_device", variable, host, "");
            directive.clauses().stream()
                    .filter(clause -> clause.kind() != ClauseKind.USE_DEVICE)
                    .forEach(site::add);
            String address = code.let("__accrun_use_device(" + site.arguments() + ")");
            String device = "(*"
                    + code.let("(" + Dialect.typeOf(host.pointer()) + ") ("
                            + unit.dialect().isPointer(host.value()) + " ? (void *) &" + address + " : " + address
                            + ")")
                    + ")";
            boolean shadowed = name.isName() && !name.text().equals("this");
            if (shadowed) {
                shadows.put(name.text(), shadow(unit.dialect(), name.text(), host.value(), device));
            }
            if (!shadowed || unit.dialect() == Dialect.C) {
                substitute(
                        unit, pragma, end, name, name.text().equals("this") ? "(&" + device + ")" : device, shadowed);
            }
        }
        shadows.values().forEach(code::add);
        unit.edits().enclose(pragma, end, code);
    }

    /** C has no references, so there only a pointer or an array can be shadowed by something at the device's address. */
    private static String shadow(Dialect dialect, String name, String host, String device) {
        return dialect == Dialect.CPP
                ? Dialect.typeOf(host) + " &" + name + " __attribute__((unused)) = " + device + ";"
                : "__extension__ __auto_type " + name + " __attribute__((unused)) = "
                        + Dialect.choose(Dialect.isPointerOrArray(host), device, host) + ";";
    }

    /** Replaces each use of a member such as {@code grid.cell}; of a shadowed name, only those that need its address. */
    private static void substitute(
            TranslationUnit unit, int pragma, int end, Expression name, String device, boolean shadowed) {
        Tokens tokens = unit.tokens();
        int length = name.tokens().size();
        for (int at = pragma + 1; at + length <= end; at++) {
            Token before = tokens.get(at - 1);
            boolean needed =
                    !shadowed || before.is("&") || tokens.get(at + length).is(".");
            if (needed
                    && !List.of(".", "->", "::").contains(before.text())
                    && TokenRuns.same(tokens.range(at, at + length - 1), name.tokens())) {
                for (int i = 0; i < length; i++) {
                    unit.edits().replace(at + i, i == 0 ? device : "");
                }
            }
        }
    }
}
