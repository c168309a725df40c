/**
 * How code for devices travels inside ELF files. An object holds a {@link org.accrun.frontend.elf.Unit} beside its machine code,
 * and a linked file a {@link org.accrun.frontend.elf.Payload}. docs/formats.md lays both out.
 */
package org.accrun.frontend.elf;
