package org.accrun.frontend;

import java.nio.file.Path;
import java.util.Locale;
import org.accrun.frontend.elf.ElfFile;

/** What a file holds, going by its name as C compilers do. */
public enum InputKind {
    C,
    CXX,
    BITCODE,
    /** A program or library from {@code accrun cc}. */
    LINKED;

    public static InputKind of(Path file) {
        if (ElfFile.isElf(file)) {
            return LINKED;
        }
        String name = file.toString();
        String extension = name.substring(name.lastIndexOf('.') + 1);
        return switch (extension.toLowerCase(Locale.ROOT)) {
            case "c" -> extension.equals("C") ? CXX : C;
            case "cpp", "cxx", "cc", "c++", "cp" -> CXX;
            case "bc" -> BITCODE;
            default ->
                throw ProgramFile.failure(
                        file,
                        "is not a file that accrun takes: give C (.c), C++ (.cpp, .cxx, .cc, .C) or bitcode (.bc)");
        };
    }
}
