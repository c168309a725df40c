/**
 * What can be known of a body without changing it: which variables are live, what a loop carries, which memory it
 * touches, and so whether its iterations are independent. Memory is analysed with the values of a launch at hand.
 */
package org.accrun.compiler.analysis;
