package org.accrun.frontend.fortran;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Position;

/** OpenMP's directives that bind to a team which their procedure does not start. Another file may start it, so they cannot be ignored. */
final class OrphanedDirectives {
    private static final Pattern STARTS_TEAM = Pattern.compile("!\\$omp +(parallel|target|teams).*");
    private static final Pattern BINDS =
            Pattern.compile("!\\$omp +(do|sections|single|workshare|master|critical|atomic|barrier|ordered|task).*");
    private static final Pattern ENDS_PROCEDURE =
            Pattern.compile("contains|end *((subroutine|function|program|procedure).*)?");

    private OrphanedDirectives() {}

    static Optional<Position> first(List<SourceLine> lines) {
        boolean inTeam = false;
        for (SourceLine line : lines) {
            String code = line.code().strip().toLowerCase(Locale.ROOT);
            inTeam = STARTS_TEAM.matcher(code).matches()
                    || (inTeam && !ENDS_PROCEDURE.matcher(code).matches());
            if ((!inTeam && BINDS.matcher(code).matches()) || code.matches("!\\$omp +threadprivate.*")) {
                return Optional.of(line.position());
            }
        }
        return Optional.empty();
    }
}
