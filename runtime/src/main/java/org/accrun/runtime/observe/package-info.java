/** How a tool follows a run. Without an observer, each place that would tell one costs a test for null. */
package org.accrun.runtime.observe;
