/**
 * {@code --profile}. {@link org.accrun.tools.profile.Profiler} follows a run and makes a {@link
 * org.accrun.tools.profile.Profile} of it, which the {@code advice} and {@code view} packages put before the user.
 */
package org.accrun.tools.profile;
