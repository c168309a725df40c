/**
 * Random regions, run on each device against {@code host}. Every one is free of races and undefined behaviour by construction,
 * and its floating values are small whole numbers, so that any order of evaluation gives exactly the same result.
 */
package org.accrun.tests.fuzz;
