package org.accrun.tools.check;

/**
 * What an access touches, as a message names it.
 *
 * @param exact the words name one element or variable, and not just the array that it lies in
 */
record Element(String words, boolean exact) {
    /** {@code text} is as the user would write it. */
    static Element of(String text) {
        return new Element("`" + text + "`", true);
    }

    static Element somewhereIn(String array) {
        return new Element("an element of " + array, false);
    }
}
