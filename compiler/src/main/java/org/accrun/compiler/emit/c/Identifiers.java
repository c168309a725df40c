package org.accrun.compiler.emit.c;

import java.util.HashMap;
import java.util.Map;

/** Identifiers that keep the user's name recognisable, and differ from each other and from every keyword and macro. */
final class Identifiers<K> {
    private static final int LONGEST = 40;

    private final String marker;
    private final Map<K, String> given = new HashMap<>();

    /** The marker stands between the user's name and a running number. */
    Identifiers(String marker) {
        this.marker = marker;
    }

    /** The identifier of {@code key}, which is made from {@code wish} when it is first asked for. */
    String of(K key, String wish) {
        String name = given.get(key);
        if (name == null) {
            String stem = stem(wish);
            name = (stem.isEmpty() ? marker.substring(1) : stem + marker) + given.size();
            given.put(key, name);
        }
        return name;
    }

    private static String stem(String wish) {
        StringBuilder stem = new StringBuilder();
        for (int i = 0; i < wish.length() && stem.length() < LONGEST; i++) {
            char c = wish.charAt(i);
            if (c < 128 && Character.isLetter(c)) {
                stem.append(c);
            } else if (!stem.isEmpty()) {
                stem.append(c >= '0' && c <= '9' ? c : '_');
            }
        }
        return stem.toString();
    }
}
