package org.accrun.frontend.elf;

import java.nio.file.Path;
import org.accrun.frontend.llvm.Names;

/** The spelling of what LLVM's IR hands on to an ELF file. */
public final class NativeText {

    private NativeText() {}

    /** A global's name. */
    static String name(String plain) {
        return "@" + Names.quote(plain);
    }

    /** A line for the assembler. */
    static String assembly(String line) {
        return "module asm " + Names.quote(line) + "\n";
    }

    /** Puts a file into a section, after the lines in {@code labels}. */
    public static String section(String name, String flags, String labels, Path contents) {
        String path = contents.toString().replaceAll("[\\\\\"]", "\\\\$0").replace("\n", "\\n");
        return assembly(
                ".pushsection " + name + ",\"" + flags + "\"\n" + labels + ".incbin \"" + path + "\"\n.popsection");
    }
}
