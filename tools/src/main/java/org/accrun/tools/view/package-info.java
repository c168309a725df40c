/** The forms in which a profile is shown: tables for a terminal, a page, a trace, and the table that users of nvc know. */
package org.accrun.tools.view;
