/**
 * Reads the textual IR that LLVM 19's own tools print. Everything is parsed on first use, because a C++ module is large
 * and its regions need little of it.
 */
package org.accrun.frontend.llvm;
