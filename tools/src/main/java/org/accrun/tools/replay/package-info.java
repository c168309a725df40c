/** Runs a region outside its program, on data of a tool's own: to measure a device, or to try schedules on a captured launch. */
package org.accrun.tools.replay;
