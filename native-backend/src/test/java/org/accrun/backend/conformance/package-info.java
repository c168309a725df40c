/** What every device with its own memory must do. The tests of other back ends compile this package too. */
package org.accrun.backend.conformance;
