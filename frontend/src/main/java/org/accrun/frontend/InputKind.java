package org.accrun.frontend;

import java.nio.file.Path;
import java.util.Locale;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.frontend.elf.ElfFile;
import org.accrun.frontend.files.InputFiles;

/** What a file holds, going by its name as C compilers do. */
public enum InputKind {
    C,
    CXX,
    FORTRAN,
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
            case String _ when Notation.isFortranSource(name) -> FORTRAN;
            default ->
                throw InputFiles.failure(
                        file,
                        "is not a file that accrun takes: give C (.c), C++ (.cpp, .cxx, .cc, .C), Fortran (.f90, .F90, .f, .F) or bitcode (.bc)");
        };
    }
}
