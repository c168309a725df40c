/** Decodes what host code says about a directive, in the format that {@code accrun_abi.h} defines. */
package org.accrun.runtime.directive;
