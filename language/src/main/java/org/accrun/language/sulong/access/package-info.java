/** What interpreted and compiled host code both need of Sulong: its private fields, its stack, {@code errno}, and functions in its calling convention. */
package org.accrun.language.sulong.access;
