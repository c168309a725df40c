package org.accrun.frontend.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.frontend.object.HostSide;

/** The flags that decide what machine code is made of host code. */
final class CodeFlags {
    /** Any object may go into a library, and any array may pass 2 GB. The user's own flags come later, and so win. */
    private final List<String> shaping = new ArrayList<>(List.of("-fPIC", "-mcmodel=medium"));

    private final List<String> instruments = new ArrayList<>();
    private String level = "2";
    private boolean debug;
    private boolean reportsAccesses;
    private boolean fuses = true;

    /** Gives whether the flag is one of those that have a grammar of their own. */
    boolean take(String flag) {
        if (flag.matches("-O([0-9sgz]|fast)?|-fast(sse)?")) {
            level = switch (flag) {
                case "-O", "-Og" -> "1";
                case "-O0", "-O1", "-O2", "-Os", "-Oz" -> flag.substring(2);
                default -> "3";
            };
        } else if (flag.matches("-g(?!pu|dwarf-[45]).*")) {
            debug = !List.of("-g0", "-g1", "-gline-tables-only").contains(flag);
        } else if (flag.equals("-ffp-contract=off")) {
            fuses = false;
        } else if (flag.equals("--check")) {
            reportsAccesses = true;
        } else {
            return false;
        }
        return true;
    }

    void shape(String flag) {
        debug |= flag.startsWith("-gdwarf");
        shaping.add(flag);
    }

    void instrument(String flag) {
        instruments.add(flag);
    }

    List<String> shaping(boolean fastMath) {
        return Stream.concat(
                        shaping.stream(), fastMath ? Stream.of("-ffast-math", "-ffp-contract=off") : Stream.empty())
                .toList();
    }

    List<String> instruments() {
        return instruments;
    }

    /** Multiplications and additions are fused as late as GCC fuses them, which leaves those of regions apart. */
    HostSide.Options options(boolean fastMath) {
        List<String> flags = new ArrayList<>(shaping(fastMath));
        flags.add(fuses && !level.equals("0") ? "-ffp-contract=fast" : "-ffp-contract=off");
        flags.addAll(instruments);
        return new HostSide.Options(level, debug, reportsAccesses, !instruments.isEmpty(), flags);
    }
}
