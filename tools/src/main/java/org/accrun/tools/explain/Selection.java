package org.accrun.tools.explain;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.Remark;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;

/** The remarks that {@code --only} asks for. */
final class Selection {
    private Selection() {}

    /** Each of {@code parts} is a file, a function, or {@code FILE:LINE} for the outermost loop or construct around that line. */
    static List<Remark> of(List<Remark> remarks, List<String> parts, Sources sources) {
        List<Remark> chosen = new ArrayList<>();
        for (String part : parts) {
            List<Remark> own = remarks.stream()
                    .filter(remark -> holds(part, remark.position(), sources))
                    .toList();
            if (own.isEmpty()) {
                throw Failure.program(
                        Position.UNKNOWN,
                        "--only " + part + ": no file, function or line of that name has a loop or a region");
            }
            chosen.addAll(own);
        }
        return chosen;
    }

    private static boolean holds(String part, Position position, Sources sources) {
        SourceFile file = sources.file(position.file());
        if (part.matches(".+:\\d{1,9}")) {
            int line = Integer.parseInt(part.substring(part.lastIndexOf(':') + 1));
            return isFile(part.substring(0, part.lastIndexOf(':')), file)
                    && file.statements().stream()
                            .filter(statement -> statement.isForDevice() || statement.line() == line)
                            .anyMatch(statement -> covers(statement, line) && covers(statement, position.line()));
        }
        return isFile(part, file)
                || file.definitionAround(position.line())
                        .filter(function -> function.name().equalsIgnoreCase(part))
                        .isPresent();
    }

    private static boolean covers(Statement statement, int line) {
        return statement.line() <= line && line <= statement.end();
    }

    private static boolean isFile(String name, SourceFile file) {
        return ("/" + file.name()).endsWith("/" + name);
    }
}
