/** OpenACC's semantics, as plain Java that host code reaches through entry points. {@link org.accrun.runtime.AccRuntime} is the way in. */
package org.accrun.runtime;
