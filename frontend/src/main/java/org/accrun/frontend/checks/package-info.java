/**
 * Has host code test the runtime's marks before it uses memory, so that data can stay on a device until the host needs it.
 * {@link org.accrun.frontend.checks.HostChecks} is the pass. It runs after the optimiser, which therefore moves no access.
 */
package org.accrun.frontend.checks;
