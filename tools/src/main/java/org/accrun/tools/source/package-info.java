/** The user's source as text: where its loops and directives lie, and how it is shown with remarks. */
package org.accrun.tools.source;
