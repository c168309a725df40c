package org.accrun.tools.explain;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.NamedPlace;
import org.accrun.tools.source.Remark;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;

/** The remarks on some parts of a program. */
public final class Selection {
    private Selection() {}

    /** Each of {@code parts} is a file, a function, or {@code FILE:LINE} for the outermost loop or construct around that line. */
    public static List<Remark> of(List<Remark> remarks, List<String> parts, Sources sources) {
        List<Remark> chosen = new ArrayList<>();
        for (String part : parts) {
            List<Remark> own = remarks.stream()
                    .filter(remark -> holds(part, remark.position(), sources))
                    .toList();
            if (own.isEmpty()) {
                throw Failure.program(
                        Position.UNKNOWN,
                        "no file, function or line that has a loop or a region is named '" + part + "'");
            }
            chosen.addAll(own);
        }
        return chosen;
    }

    private static boolean holds(String part, Position position, Sources sources) {
        SourceFile file = sources.file(position.file());
        NamedPlace place = NamedPlace.parse(part);
        int line = place.line();
        if (line > 0) {
            return place.isIn(file.name())
                    && file.statements().stream()
                            .filter(statement -> statement.isForDevice() || statement.line() == line)
                            .anyMatch(statement -> statement.holds(line) && statement.holds(position.line()));
        }
        return place.isIn(file.name())
                || file.definitionAround(position.line())
                        .filter(function -> function.name().equalsIgnoreCase(part))
                        .isPresent();
    }
}
