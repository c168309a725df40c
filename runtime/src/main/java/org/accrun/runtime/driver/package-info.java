/** What the back ends share: calls into native drivers, the cache of what their compilers make, and memory that is one buffer. */
package org.accrun.runtime.driver;
