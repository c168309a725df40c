/** Turns the linked module into host code that calls the runtime and that Sulong can run, by rewriting its text. */
package org.accrun.frontend.host;
