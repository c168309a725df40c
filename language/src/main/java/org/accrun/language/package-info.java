/** The Truffle language {@code openacc}: it loads a program on Sulong, gives it the runtime, and sees each run to its end. */
package org.accrun.language;
