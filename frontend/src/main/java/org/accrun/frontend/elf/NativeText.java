package org.accrun.frontend.elf;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** LLVM IR under construction, from which clang makes a native object. */
final class NativeText {
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\");

    private final StringBuilder text = new StringBuilder();
    private final List<String> kept = new ArrayList<>();
    private int constants;

    /** The spelling of a global's name. */
    static String name(String plain) {
        return "@\"" + ESCAPES.formatHex(plain.getBytes(StandardCharsets.UTF_8)) + "\"";
    }

    void add(String line) {
        text.append(line).append('\n');
    }

    void assemble(String directive) {
        add("module asm " + name(directive).substring(1));
    }

    /** Adds a C string, and gives its name. */
    String string(String value) {
        return constant((value + "\0").getBytes(StandardCharsets.UTF_8), "");
    }

    /** Adds a section that no linker drops, and gives the name of its bytes. */
    String section(String name, byte[] bytes) {
        kept.add(constant(bytes, ", section \"" + name + "\""));
        return kept.getLast();
    }

    /** Adds a string that nothing refers to. */
    void keep(byte[] string) {
        kept.add(constant(Arrays.copyOf(string, string.length + 1), ""));
    }

    private String constant(byte[] bytes, String attributes) {
        String name = "@.accrun." + constants++;
        add(name + " = private constant [" + bytes.length + " x i8] c\"" + ESCAPES.formatHex(bytes) + "\"" + attributes
                + ", align 1");
        return name;
    }

    /** Adds an array of pointers that ends in a null one, and gives its name. */
    String pointers(List<String> targets) {
        String name = "@.accrun." + constants++;
        add(name + " = private global [" + (targets.size() + 1) + " x ptr] ["
                + targets.stream().map(target -> "ptr " + target + ", ").collect(Collectors.joining()) + "ptr null]");
        return name;
    }

    String finish() {
        return text + "@llvm.used = appending global [" + kept.size() + " x ptr] "
                + kept.stream().map(name -> "ptr " + name).collect(Collectors.joining(", ", "[", "]"))
                + ", section \"llvm.metadata\"\n";
    }
}
