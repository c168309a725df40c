package org.accrun.frontend.host;

import java.util.LinkedHashMap;
import java.util.Map;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.llvm.Value;

/** The places of host code as C strings: the line, the column and the file. */
public final class PlaceNames {
    private final String prefix;
    private final Map<String, Integer> numbers = new LinkedHashMap<>();

    /** {@code prefix} begins the names of the globals. */
    PlaceNames(String prefix) {
        this.prefix = prefix;
    }

    /** What a running program passes, or {@link Position#UNKNOWN} if that lies in no code of the user's. */
    public static Position parse(String place) {
        String[] fields = place.split(" ", 3);
        Position position = new Position(fields[2], Integer.parseInt(fields[0]), Integer.parseInt(fields[1]));
        return isUsers(position) ? position : Position.UNKNOWN;
    }

    static boolean isUsers(Position position) {
        return position.calledFrom(Position.UNKNOWN).inUserCode().line() > 0;
    }

    /** The global that holds the place. */
    String of(Position position) {
        return prefix
                + numbers.computeIfAbsent(
                        position.line() + " " + position.column() + " " + position.file(), _ -> numbers.size());
    }

    String definitions() {
        StringBuilder text = new StringBuilder();
        numbers.forEach((place, number) -> {
            text.append(prefix + number + " = private constant "
                    + Value.Opaque.string(place).typed() + "\n");
        });
        return text.toString();
    }
}
