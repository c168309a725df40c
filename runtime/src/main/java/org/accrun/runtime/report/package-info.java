/** What a run tells about itself: messages, each once, and the counts and times of the report. */
package org.accrun.runtime.report;
