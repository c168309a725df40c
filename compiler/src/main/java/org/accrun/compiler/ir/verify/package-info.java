/** The rules of the kernel IR, which are checked between passes. */
package org.accrun.compiler.ir.verify;
