package org.accrun.frontend.rewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.directive.Token;

/** clang cannot pass the names of {@code auto [x, y] = ...} into a region, so each is hidden by a reference of that name. */
final class StructuredBindings {
    private final TranslationUnit unit;

    /** For each name, the brackets in which it has been declared as a binding. */
    private final Map<String, List<Integer>> scopes = new HashMap<>();

    StructuredBindings(TranslationUnit unit) {
        this.unit = unit;
    }

    /** Called for each {@code auto}, in the order of the source. */
    void note(int keyword) {
        Tokens tokens = unit.tokens();
        int open = keyword + 1;
        while (List.of("const", "&", "&&").contains(tokens.get(open).text())) {
            open++;
        }
        if (!tokens.get(open).is("[")
                || !tokens.get(open + 1).isWord()
                || tokens.scope(keyword) != Tokens.Scope.FUNCTION) {
            return;
        }
        for (Token name : tokens.range(open + 1, tokens.closing(open) - 1)) {
            if (name.isWord()) {
                scopes.computeIfAbsent(name.text(), _ -> new ArrayList<>()).add(tokens.parent(keyword));
            }
        }
    }

    /** Surrounds a compute construct with references to the bindings that it names. */
    void pass(int pragma, int end) {
        Set<String> names = new LinkedHashSet<>();
        for (Token token : scopes.isEmpty() ? List.<Token>of() : unit.tokens().range(pragma + 1, end)) {
            if (scopes.get(token.text()) instanceof List<Integer> declared
                    && declared.stream().anyMatch(bracket -> scopeEnd(bracket) >= end)) {
                names.add(token.text());
            }
        }
        Code code = new Code(unit);
        for (String name : names) {
            String address = code.let("__builtin_addressof(" + name + ")");
            code.add("auto &" + name + " __attribute__((unused)) = *" + address + ";");
        }
        unit.edits().enclose(pragma, end, code);
    }

    /** What the header of a loop or a branch declares lasts as long as the statement. */
    private int scopeEnd(int bracket) {
        Tokens tokens = unit.tokens();
        boolean header = tokens.get(bracket).is("(")
                && List.of("for", "if", "switch")
                        .contains(tokens.get(bracket - 1).text());
        return header ? unit.statements().end(bracket - 1) : tokens.closing(bracket);
    }
}
