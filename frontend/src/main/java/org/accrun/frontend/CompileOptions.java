package org.accrun.frontend;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a C compiler's command line says besides its files.
 *
 * @param compilerFlags arguments for clang, such as {@code -Iinclude}, {@code -DN=4} or {@code -std=c++17}
 * @param libraries the names given to {@code -l}
 * @param libraryDirectories those given to {@code -L}
 * @param managed all heap data is present and coherent for regions
 */
public record CompileOptions(
        List<String> compilerFlags, List<String> libraries, List<Path> libraryDirectories, boolean managed) {
    public static final CompileOptions NONE = new CompileOptions(List.of(), List.of(), List.of(), false);

    /** Those that the flags add to the search for headers. */
    List<Path> includeDirectories() {
        List<Path> directories = new ArrayList<>();
        for (int i = 0; i < compilerFlags.size(); i++) {
            String flag = compilerFlags.get(i);
            for (String option : List.of("-I", "-isystem", "-iquote", "-idirafter")) {
                if (flag.equals(option) && i + 1 < compilerFlags.size()) {
                    directories.add(Path.of(compilerFlags.get(i + 1)));
                } else if (flag.startsWith(option)) {
                    directories.add(Path.of(flag.substring(option.length())));
                }
            }
        }
        return directories;
    }
}
