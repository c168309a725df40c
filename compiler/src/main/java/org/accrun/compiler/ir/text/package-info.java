/**
 * The kernel IR as text, which is how programs store it and how tests write it. Parsing what was printed gives an equal
 * tree. {@code docs/internals/kernel-ir.md} has the syntax.
 */
package org.accrun.compiler.ir.text;
