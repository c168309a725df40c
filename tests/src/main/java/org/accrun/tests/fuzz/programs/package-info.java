/**
 * Random programs, run on each device against a model that copies eagerly. They test where data is, so their regions are few and
 * fixed, and the order of the operations is what varies.
 *
 * <p>A {@code Step} is some C++ together with its effect on the model, a {@code Machine}. Each {@code Kind} proposes steps, and
 * {@code RandomProgram} keeps those that the model accepts: it refuses races, undefined values and whatever OpenACC leaves open.
 * {@code Program} adds the {@code Ending} and the expected output, and {@code ProgramFile} runs many programs as one.
 */
package org.accrun.tests.fuzz.programs;
