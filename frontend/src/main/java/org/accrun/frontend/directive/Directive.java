package org.accrun.frontend.directive;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;

/**
 * One OpenACC directive.
 *
 * @param position that of its name
 */
public record Directive(DirectiveKind kind, Position position, List<Clause> clauses) {
    public List<Clause> all(ClauseKind wanted) {
        return clauses.stream().filter(clause -> clause.kind() == wanted).toList();
    }

    public Optional<Clause> find(ClauseKind wanted) {
        return all(wanted).stream().findFirst();
    }

    public boolean has(ClauseKind wanted) {
        return find(wanted).isPresent();
    }

    public List<Variable> variables(ClauseKind wanted) {
        return all(wanted).stream()
                .flatMap(clause -> clause.variables().stream())
                .toList();
    }

    /** The directive as a device of this type sees it: its own clauses, or else those of {@code *}, replace the defaults. */
    public Directive forDevice(String type) {
        boolean named = all(ClauseKind.DEVICE_TYPE).stream()
                .anyMatch(clause -> clause.deviceTypes().contains(type));
        List<Clause> specific = clauses.stream()
                .filter(clause -> clause.deviceTypes().contains(named ? type : "*"))
                .toList();
        Stream<Clause> defaults = clauses.stream()
                .filter(clause -> clause.deviceTypes().isEmpty())
                .filter(clause -> specific.stream()
                        .noneMatch(s -> s.kind() == clause.kind() || ClauseRules.conflict(s.kind(), clause.kind())));
        return new Directive(
                kind, position, Stream.concat(defaults, specific.stream()).toList());
    }
}
