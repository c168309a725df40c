/**
 * Reads preprocessed C and C++ as tokens, and parses its {@code #pragma acc} and {@code #pragma omp} lines into records.
 * Expressions stay text: only clang knows what they mean.
 */
package org.accrun.frontend.directive;
