package org.accrun.tests;

/** What one command did. */
record Outcome(int status, String output, String errors) {}
