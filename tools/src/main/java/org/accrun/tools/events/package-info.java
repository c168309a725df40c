/** The runtime's events as other implementations deliver them: the lines of {@code NV_ACC_NOTIFY}, and the callbacks of {@code acc_prof.h}. */
package org.accrun.tools.events;
