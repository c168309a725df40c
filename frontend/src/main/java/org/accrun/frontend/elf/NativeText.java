package org.accrun.frontend.elf;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;

/** The spelling of what LLVM's IR hands on to an ELF file. */
public final class NativeText {
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\");

    private NativeText() {}

    /** A global's name. */
    static String name(String plain) {
        return "@" + quoted(plain);
    }

    public static String quoted(String text) {
        return '"' + ESCAPES.formatHex(text.getBytes(StandardCharsets.UTF_8)) + '"';
    }

    /** A line for the assembler. */
    static String assembly(String line) {
        return "module asm " + quoted(line) + "\n";
    }

    /** Puts a file into a section, after the lines in {@code labels}. */
    public static String section(String name, String flags, String labels, Path contents) {
        String path = contents.toString().replaceAll("[\\\\\"]", "\\\\$0").replace("\n", "\\n");
        return assembly(
                ".pushsection " + name + ",\"" + flags + "\"\n" + labels + ".incbin \"" + path + "\"\n.popsection");
    }
}
