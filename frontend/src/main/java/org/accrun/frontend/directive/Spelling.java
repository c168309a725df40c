package org.accrun.frontend.directive;

import java.util.Collection;
import java.util.Locale;

/** Finds the name that a mistyped word was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** The end of a message: {@code ; did you mean 'copyin'?}, or nothing when no candidate is close. */
    public static String suggestion(String word, Collection<String> candidates) {
        String best = "";
        int limit = Math.max(1, Math.min(3, word.length() / 3)) + 1;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - word.length()) < limit) {
                int distance = distance(word.toLowerCase(Locale.ROOT), candidate);
                if (distance < limit) {
                    limit = distance;
                    best = "; did you mean '" + candidate + "'?";
                }
            }
        }
        return best;
    }

    /** The number of insertions, deletions, replacements and swaps of neighbours between two words. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
