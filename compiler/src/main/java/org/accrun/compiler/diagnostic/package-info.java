/** What accrun tells the user: positions in the source, messages, and the two failures that are not accrun's bugs. */
package org.accrun.compiler.diagnostic;
