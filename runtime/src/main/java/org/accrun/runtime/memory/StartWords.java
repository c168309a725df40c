package org.accrun.runtime.memory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The bytes of this process's arguments and environment, which Java has decoded and so may have lost. */
public final class StartWords {
    private StartWords() {}

    /** {@code decoded} are some of the arguments, in their order. One that the process was not given is taken as UTF-8. */
    public static List<byte[]> arguments(List<String> decoded) {
        return find(decoded, "cmdline");
    }

    /** The same for entries of the environment, such as {@code NAME=value}. */
    public static List<byte[]> environment(List<String> decoded) {
        return find(decoded, "environ");
    }

    private static List<byte[]> find(List<String> decoded, String file) {
        Map<String, Deque<byte[]>> originals = new HashMap<>();
        try {
            Charset javas = Charset.forName(System.getProperty("sun.jnu.encoding"));
            for (String word : Files.readString(Path.of("/proc/self", file), StandardCharsets.ISO_8859_1)
                    .split("\0", -1)) {
                byte[] bytes = word.getBytes(StandardCharsets.ISO_8859_1);
                originals
                        .computeIfAbsent(new String(bytes, javas), _ -> new ArrayDeque<>())
                        .push(bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<byte[]> words = new ArrayList<>();
        for (String word : decoded.reversed()) {
            words.add(Objects.requireNonNullElse(
                    originals.getOrDefault(word, new ArrayDeque<>()).poll(), word.getBytes(StandardCharsets.UTF_8)));
        }
        return words.reversed();
    }

    /** As a C string. */
    public static MemorySegment allocate(byte[] word, Arena arena) {
        return arena.allocateFrom(ValueLayout.JAVA_BYTE, Arrays.copyOf(word, word.length + 1));
    }
}
