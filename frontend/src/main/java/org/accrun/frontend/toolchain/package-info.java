/** Finds and runs clang, flang and LLVM's tools, and builds accrun's own headers and libraries with them. */
package org.accrun.frontend.toolchain;
