/** What the kernel IR means: the arithmetic of its operators, and an interpreter that is the oracle for passes and emitters. */
package org.accrun.compiler.interpret;
