package org.accrun.tools.source;

import java.util.List;

/**
 * A function that a file defines.
 *
 * @param parameters the last word of each, which is its name
 */
public record Definition(String name, List<String> parameters, int line, int end) {}
