package org.accrun.frontend.elf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.frontend.llvm.Value;

/**
 * The object that completes a linked file: the {@code struct link} of {@code module.h}, with all that it points at.
 *
 * @param home the installation that runs the file unless the user names another
 * @param shared the variables that code without checks can name
 * @param hidden the file's own symbols that no other file may see
 * @param sanitized it has AddressSanitizer, to which the JVM's memory would be a leak
 */
public record Descriptor(
        Set<Trait> traits, String home, Path payload, List<String> shared, List<String> hidden, boolean sanitized) {
    private static final List<String> OF_RUNTIME = List.of(
            "libaccrun.so",
            "libjvm.so",
            "libjava.so",
            "libjimage.so",
            "libzip.so",
            "libnio.so",
            "libnet.so",
            "libOpenCL",
            "libpocl",
            "libLLVM",
            "libclang-cpp",
            "libhwloc",
            "libcuda.so",
            "libnvrtc",
            "libnvidia-",
            "unknown module");

    /** Its IR. */
    public String text() throws IOException {
        StringBuilder text =
                new StringBuilder(NativeText.section(Payload.SECTION, "a", "__accrun_payload:\n", payload));
        hidden.forEach(name -> text.append(NativeText.assembly(".hidden \"" + name + "\"")));
        shared.forEach(name -> text.append(NativeText.name(name) + " = external global i8\n"));
        text.append("@__accrun_payload = external dso_local constant i8\n")
                .append(string("@.home", home))
                .append("@.shared = private global [" + (shared.size() + 1) + " x ptr] [")
                .append(shared.stream()
                        .map(name -> "ptr " + NativeText.name(name) + ", ")
                        .collect(Collectors.joining()))
                .append("ptr null]\n@__accrun_link = hidden constant {i64, ptr, ptr, i64, ptr} {i64 ")
                .append(traits.stream().mapToInt(trait -> trait.bit).sum())
                .append(", ptr @.home, ptr @__accrun_payload, i64 " + Files.size(payload) + ", ptr @.shared}\n");
        if (sanitized) {
            text.append(string(
                            "@.leaks",
                            OF_RUNTIME.stream()
                                    .map(library -> "leak:" + library + "\n")
                                    .collect(Collectors.joining())))
                    // CUDA maps memory where the sanitizer would keep a gap.
                    .append(string("@.quiet", "print_suppressions=0:protect_shadow_gap=0"))
                    .append("define ptr @__lsan_default_suppressions() {\n  ret ptr @.leaks\n}\n")
                    .append("define ptr @__asan_default_options() {\n  ret ptr @.quiet\n}\n");
        }
        return text.toString();
    }

    private static String string(String name, String value) {
        return name + " = private constant " + Value.Opaque.string(value).typed() + "\n";
    }
}
