/**
 * How bitcode travels inside ELF files. An object holds a {@link org.accrun.frontend.elf.Unit} and native stand-ins for
 * its symbols, so that the system's archiver and linker decide what a program consists of. A linked file holds a
 * {@link org.accrun.frontend.elf.Payload}. docs/formats.md lays both out.
 */
package org.accrun.frontend.elf;
