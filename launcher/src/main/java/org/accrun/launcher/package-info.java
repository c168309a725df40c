/** The {@code accrun} command. It runs sources and bitcode through the polyglot API alone. */
package org.accrun.launcher;
