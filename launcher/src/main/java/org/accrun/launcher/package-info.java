/** The {@code accrun} command. It reaches the language through the polyglot API alone. */
package org.accrun.launcher;
