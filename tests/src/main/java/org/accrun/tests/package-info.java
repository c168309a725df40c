/**
 * Runs the programs under {@code tests/programs} on every device and compares them with what they expect. This is main
 * code so that it can also run on a packed distribution's Java, where there is no Maven.
 */
package org.accrun.tests;
