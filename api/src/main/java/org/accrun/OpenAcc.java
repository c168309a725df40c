package org.accrun;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Source;
import org.graalvm.polyglot.Value;

/**
 * Binds the functions of a C or C++ program to a Java interface.
 *
 * {@snippet :
 * interface Blas {
 *     void saxpy(int n, float a, float[] x, float[] y);
 * }
 *
 * try (Context context = OpenAcc.newBuilder().option("openacc.Device", "auto").build()) {
 *     Blas blas = OpenAcc.bind(context.eval(OpenAcc.source(Path.of("blas.c"))), Blas.class);
 *     blas.saxpy(x.length, 2, x, y);
 * }
 * }
 *
 * <p>A context holds one program, with its globals and its data on the device, until it is closed. Any thread may call
 * it. What goes wrong in C is thrown as a {@link org.graalvm.polyglot.PolyglotException} with the place in the source, and
 * an argument that cannot be passed as an {@link IllegalArgumentException}.
 *
 * <p><strong>The program is not sandboxed.</strong> It can do all that the process can, and a bad pointer can crash the
 * JVM.
 */
public final class OpenAcc {
    /** The language's identifier in the polyglot API. */
    public static final String LANGUAGE = "openacc";

    private OpenAcc() {}

    /**
     * Starts a context for the language, with the access that C needs: native code and threads.
     *
     * @return a builder that takes the {@code openacc.*} options
     */
    public static Context.Builder newBuilder() {
        return Context.newBuilder(LANGUAGE).allowNativeAccess(true).allowCreateThread(true);
    }

    /**
     * A program of one file, which is read when the source is evaluated.
     *
     * @param file C, C++ or bitcode, going by its extension
     * @param flags {@code -I}, {@code -D}, {@code -U}, {@code -std=}, {@code -l} and {@code -L}, each joined to its value, and {@code -gpu=managed}
     * @return the source to evaluate
     */
    public static Source source(Path file, String... flags) {
        return source(List.of(file), flags);
    }

    /**
     * A program of several files, which are linked together.
     *
     * @param files C, C++ or bitcode, going by their extensions
     * @param flags as for {@link #source(Path, String...)}
     * @return the source to evaluate
     */
    public static Source source(List<Path> files, String... flags) {
        if (files.isEmpty()) {
            throw new IllegalArgumentException("a program needs at least one file");
        }
        List<String> words = new ArrayList<>();
        for (Path file : files) {
            if (!file.getFileSystem().equals(Path.of("").getFileSystem())) {
                throw new IllegalArgumentException(
                        file.toUri() + " is no plain file; use Source.newBuilder(\"openacc\", url) for it");
            }
            words.add(file.toString().startsWith("-") ? "./" + file : file.toString());
        }
        for (String flag : flags) {
            if (!flag.matches("-([IDUlL]|std=)[^\0]+|-gpu=managed")) {
                throw new IllegalArgumentException("'" + flag
                        + "' is none of -IDIR, -DNAME[=VALUE], -UNAME, -std=NAME, -lNAME, -LDIR and -gpu=managed");
            }
            words.add(flag);
        }
        return Source.newBuilder(LANGUAGE, String.join("\0", words), words.getFirst())
                .mimeType("text/x-openacc-command-line")
                .buildLiteral();
    }

    /**
     * Implements each abstract method of an interface by the program's function of the same name.
     *
     * <p>A number has Java's type of the same width. A pointer is a {@link java.lang.foreign.MemorySegment}, a {@link
     * java.nio.ByteBuffer}, or an array or a buffer of the type that it points to. A {@code const char *} may also be a
     * {@link String}.
     *
     * @param <T> the interface
     * @param program what {@link Context#eval} gave
     * @param api the interface, which need not be public
     * @return an implementation that works until the context is closed
     * @throws IllegalArgumentException naming each method that has no function, or whose types are not its function's
     */
    public static <T> T bind(Value program, Class<T> api) {
        if (!api.isInterface()) {
            throw new IllegalArgumentException(api.getName() + " is not an interface");
        }
        return api.cast(Proxy.newProxyInstance(api.getClassLoader(), new Class<?>[] {api}, new Binding(program, api)));
    }

    /**
     * What the context's program has done so far.
     *
     * @param context one that is not closed
     * @return a snapshot
     */
    public static Profile profile(Context context) {
        return new Profile(context.getBindings(LANGUAGE).getMember("profile"));
    }
}
