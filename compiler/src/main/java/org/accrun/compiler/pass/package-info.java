/**
 * Passes from IR to IR that hold for every device and every launch. {@link org.accrun.compiler.pass.Pipeline} lists
 * them in order.
 */
package org.accrun.compiler.pass;
