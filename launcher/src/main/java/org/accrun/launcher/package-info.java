/** The {@code accrun} command. It runs programs through the polyglot API alone. */
package org.accrun.launcher;
