/** MLIR as flang 22 prints it in the generic form: read into operations that can be changed, and written again. */
package org.accrun.frontend.mlir;
