package org.accrun.tools.explore;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.schedule.Band;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.tools.replay.Trial;
import org.accrun.tools.source.FortranScanner;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;

/** A schedule as the clauses that come nearest to it, in the form that {@code patch} takes. */
final class DirectivePatch {
    private final SourceFile file;

    /** The new lines that take the place of each changed one. */
    private final NavigableMap<Integer, List<String>> changes = new TreeMap<>();

    private DirectivePatch(SourceFile file) {
        this.file = file;
    }

    /** Empty if the source would stay as it is. */
    static byte[] of(Sources sources, Position region, Trial trial) {
        DirectivePatch patch = new DirectivePatch(sources.file(region.file()));
        Statement construct = patch.file
                .directiveAt(region.line())
                .filter(directive -> directive.text().startsWith("acc"))
                .orElse(null);
        if (construct == null || trial.schedule().band().isEmpty()) {
            return new byte[0];
        }
        String forConstruct = trial.schedule() instanceof Schedule.Cores
                ? ""
                : "vector_length(" + vectorLength(trial.schedule()) + ")";
        String forLoop = trial.nest().file().equals(region.file()) ? loopClause(trial) : "";
        Statement own = patch.file.statements().stream()
                .filter(statement ->
                        statement.isLoop() && statement.line() == trial.nest().line())
                .findFirst()
                .map(Statement::parent)
                .filter(parent -> parent.text().matches("acc (\\w+ )?loop\\b.*"))
                .orElse(null);
        patch.replace(construct, construct.equals(own) ? List.of(forLoop, forConstruct) : List.of(forConstruct));
        if (own != null && !own.equals(construct)) {
            patch.replace(own, List.of(forLoop));
        } else if (own == null && !forLoop.isEmpty()) {
            patch.changes.put(
                    trial.nest().line(),
                    List.of(
                            Notation.of(region).directive("loop " + forLoop),
                            patch.file.line(trial.nest().line())));
        }
        return patch.changes.isEmpty() ? new byte[0] : UnifiedDiff.of(patch.file, patch.changes);
    }

    private static int vectorLength(Schedule schedule) {
        return schedule instanceof Schedule.Lanes lanes ? lanes.lanes() : schedule.groupSize();
    }

    /** Both clauses need loops with nothing between them. */
    private static String loopClause(Trial trial) {
        Schedule schedule = trial.schedule();
        List<Stmt.For> loops = Band.find(trial.parallelism()).stream()
                .limit(schedule.band().size())
                .toList();
        boolean tight = IntStream.range(0, loops.size())
                .allMatch(i ->
                        loops.get(i).source().position().line() == trial.nest().line() + i);
        if (loops.size() < 2 || !tight) {
            return "";
        }
        if (schedule instanceof Schedule.Boxed boxed) {
            return loops.reversed().stream()
                    .map(loop -> String.valueOf(
                            boxed.axes().get(boxed.band().indexOf(loop.index())).span()))
                    .collect(Collectors.joining(", ", "tile(", ")"));
        }
        return schedule instanceof Schedule.Cores cores && cores.tiled() && loops.size() == 2
                ? "tile(" + Schedule.Cores.TILE + ", " + Schedule.Cores.TILE + ")"
                : "collapse(" + loops.size() + ")";
    }

    private void replace(Statement directive, List<String> wanted) {
        List<String> clauses = new ArrayList<>(directive.clauses());
        for (String clause : wanted) {
            String outdated = clause.startsWith("vector_length") ? "vector_length\\(.*" : "(tile|collapse)\\(.*";
            if (!clause.isEmpty() && !clauses.contains(clause)) {
                clauses.removeIf(old -> old.matches(outdated));
                clauses.add(clause);
            }
        }
        if (!clauses.equals(directive.clauses())) {
            List<String> lines = rewritten(directive, clauses);
            for (int line = directive.line(); line <= directive.headEnd(); line++) {
                int at = line - directive.line();
                List<String> now = lines.subList(at, line == directive.headEnd() ? lines.size() : at + 1);
                if (!now.equals(List.of(file.line(line)))) {
                    changes.put(line, now);
                }
            }
        }
    }

    /** The old lines stay, less the clauses that go. In Fortran the new ones get a line that is a continuation in both source forms. */
    private List<String> rewritten(Statement directive, List<String> clauses) {
        List<String> lines = new ArrayList<>(file.lines().subList(directive.line() - 1, directive.headEnd()));
        for (String old : directive.clauses().stream()
                .filter(clause -> !clauses.contains(clause))
                .toList()) {
            String clause = "(?i) ?\\b" + old.substring(0, old.indexOf('(')) + " *\\((?:[^()]|\\([^()]*\\))*\\)";
            lines.replaceAll(line -> line.replaceFirst(clause, ""));
        }
        String added = clauses.stream()
                .filter(clause -> !directive.clauses().contains(clause))
                .collect(Collectors.joining(" "));
        if (Notation.of(directive.position()) == Notation.C) {
            lines.add(lines.removeLast()
                    .replaceFirst("\\s*(/[/*].*)?$", " " + added + " $1")
                    .stripTrailing());
            return lines;
        }
        if (!FortranScanner.isFixedForm(file.name())) {
            lines.add(lines.removeLast()
                    .replaceFirst("(?i)(\\$acc[^!]*?)\\s*(!.*)?$", "$1 & $2")
                    .stripTrailing());
        }
        lines.add(lines.getFirst().substring(0, directive.position().column() - 1) + "!$acc& " + added);
        return lines;
    }
}
