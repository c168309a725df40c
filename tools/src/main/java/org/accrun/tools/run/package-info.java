/**
 * What a run has on either host: its {@link org.accrun.tools.run.Settings}, the tools and files that those ask for, and its end.
 * {@link org.accrun.tools.run.Supervisor} holds them together.
 */
package org.accrun.tools.run;
