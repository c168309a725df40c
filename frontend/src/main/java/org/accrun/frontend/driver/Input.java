package org.accrun.frontend.driver;

import java.nio.file.Path;
import java.util.Locale;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;

/**
 * A file on the command line.
 *
 * @param place its index among the linker's arguments
 */
record Input(Path file, Language language, int place) {
    enum Language {
        C,
        CXX,
        C_HEADER,
        CXX_HEADER,
        FORTRAN,
        BITCODE,
        ASSEMBLY,
        /** An object, an archive, a shared library, or a script. */
        LINKER;

        /** The value of {@code -x}. */
        static Language named(String name) {
            return switch (name) {
                case "c", "cpp-output" -> C;
                case "c++", "c++-cpp-output" -> CXX;
                case "f77", "f77-cpp-input", "f95", "f95-cpp-input" -> FORTRAN;
                case "c-header" -> C_HEADER;
                case "c++-header" -> CXX_HEADER;
                case "assembler", "assembler-with-cpp" -> ASSEMBLY;
                default ->
                    throw Failure.program(Position.UNKNOWN, "-x " + name + ": accrun compiles C, C++ and Fortran");
            };
        }

        /** As g++ does, the driver for C++ takes a {@code .c} file for C++. */
        static Language of(String file, boolean cxxDriver) {
            String extension = file.substring(file.lastIndexOf('.') + 1);
            return switch (file.contains(".") ? extension.toLowerCase(Locale.ROOT) : "") {
                case "c", "i" -> cxxDriver || extension.equals("C") ? CXX : C;
                case "cpp", "cxx", "cc", "c++", "cp", "ii" -> CXX;
                case "h" -> cxxDriver ? CXX_HEADER : C_HEADER;
                case "hpp", "hxx", "hh" -> CXX_HEADER;
                case "bc" -> BITCODE;
                case "s" -> ASSEMBLY;
                case String _ when Notation.isFortranSource(file) -> FORTRAN;
                case "cu", "hip", "cuf" ->
                    throw Failure.program(
                            new Position(file, 0, 0),
                            "accrun compiles C, C++ and Fortran; compile this file with its own compiler, and link the object");
                default -> LINKER;
            };
        }
    }

    boolean isStandardInput() {
        return file.toString().equals("-");
    }

    boolean isCxx() {
        return language == Language.CXX || language == Language.CXX_HEADER;
    }

    boolean isHeader() {
        return language == Language.C_HEADER || language == Language.CXX_HEADER;
    }

    /** The name in the working directory that compilers give to what they make of it. */
    Path renamed(String extension) {
        return withExtension(file.getFileName(), extension);
    }

    static Path withExtension(Path path, String extension) {
        return path.resolveSibling(path.getFileName().toString().replaceFirst("\\.[^.]*$", "") + extension);
    }
}
