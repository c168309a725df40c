/** What a profile suggests changing in the source. Each class finds one kind of waste. */
package org.accrun.tools.advice;
