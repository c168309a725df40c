/**
 * Calls C and C++ with OpenACC directives from Java; {@link org.accrun.OpenAcc} is the way in. This package is accrun's
 * only public one. Those below it are internal, and change without notice.
 */
package org.accrun;
