package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;

/** What the user calls a symbol. */
public final class SourceNames {
    private SourceNames() {}

    /** flang writes names in small letters, each after a capital that tells what it is. The last is the entity's own. */
    public static String ofFortran(String symbol) {
        return symbol.startsWith("_Q") ? symbol.replaceFirst(".*[A-Z]", "") : symbol;
    }

    /** The qualified name in a mangled one, without template arguments or parameters; any other name as it is. */
    public static String of(String symbol) {
        if (!symbol.startsWith("_Z")) {
            return ofFortran(symbol);
        }
        int at = 2;
        while (at < symbol.length() && "NKLOR".indexOf(symbol.charAt(at)) >= 0) {
            at++;
        }
        List<String> parts = new ArrayList<>();
        if (symbol.startsWith("St", at)) {
            parts.add("std");
            at += 2;
        }
        boolean nested = symbol.startsWith("_ZN");
        boolean more = true;
        while (more && at < symbol.length() && Character.isDigit(symbol.charAt(at))) {
            int start = at;
            while (start < symbol.length() && Character.isDigit(symbol.charAt(start))) {
                start++;
            }
            at = Math.min(symbol.length(), start + Integer.parseInt(symbol, at, start, 10));
            parts.add(symbol.substring(start, at));
            more = nested;
        }
        parts.removeAll(List.of("__1", "__cxx11"));
        if (parts.isEmpty()) {
            return symbol.startsWith("_Zn") ? "operator new" : symbol.startsWith("_Zd") ? "operator delete" : symbol;
        }
        return String.join("::", parts);
    }
}
