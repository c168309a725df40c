/**
 * LLVM IR in typed form, and all that knows how LLVM 19's tools spell it. Modules, functions, globals and instructions are immutable: an
 * edit gives a new one, and what no edit touches is printed as it was read. New code is written in LLVM's own notation, and read like the rest.
 *
 * <p>Everything is parsed on first use, because a C++ module is large and its regions need little of it.
 */
package org.accrun.frontend.llvm;
