/**
 * The data environment as one execution of a region sees it: which variables are shared, where each pointer leads on
 * the device, and what is copied for data that has no clause.
 */
package org.accrun.runtime.region;
