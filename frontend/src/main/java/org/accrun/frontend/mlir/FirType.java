package org.accrun.frontend.mlir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A type, with as much of its structure as lowering needs.
 *
 * @param kind the name without the dialect FIR, such as {@code ref}, {@code array}, {@code f64} or {@code complex}
 * @param inner what a reference, a descriptor, an array or a complex number holds
 * @param extents those of an array, with {@code ?} for an unknown one, or {@code *} for an unknown rank
 */
public record FirType(String text, String kind, @Nullable FirType inner, List<String> extents) {
    public static final FirType INDEX = of("index");
    public static final FirType I1 = of("i1");
    public static final FirType I32 = of("i32");
    public static final FirType I64 = of("i64");
    /** An address of anything. Unlike a {@code ref}, it can be stored. */
    public static final FirType BYTES = of("!fir.ptr<i8>");

    public static final FirType POINTER = of("!llvm.ptr");

    public static FirType of(String text) {
        int open = text.indexOf('<');
        String kind =
                text.startsWith("(") ? "function" : (open < 0 ? text : text.substring(0, open)).replace("!fir.", "");
        switch (kind) {
            case "ref", "heap", "ptr", "box", "class", "complex" -> {
                return new FirType(text, kind, of(new MlirScanner(text, open + 1).item()), List.of());
            }
            case "array", "!hlfir.expr" -> {
                List<String> extents = new ArrayList<>();
                int at = open + 1;
                while ("0123456789?*".indexOf(text.charAt(at)) >= 0) {
                    int end = text.charAt(at) == '*' ? at + 1 : text.indexOf('x', at);
                    extents.add(text.substring(at, end));
                    at = end + 1;
                }
                return new FirType(text, kind, of(new MlirScanner(text, at).item()), extents);
            }
            default -> {
                return new FirType(text, kind, null, List.of());
            }
        }
    }

    public boolean is(String candidate) {
        return kind.equals(candidate);
    }

    /** This inside a type such as {@code ref} or {@code box}. */
    public FirType in(String wrapper) {
        return of("!fir." + wrapper + "<" + text + ">");
    }

    /** An array of this, or itself if there are no extents. */
    public FirType array(List<String> sizes) {
        return sizes.isEmpty() ? this : of("!fir.array<" + String.join("x", sizes) + "x" + text + ">");
    }

    public FirType held() {
        return Objects.requireNonNull(inner, text);
    }

    public boolean isAddress() {
        return is("ref") || is("heap") || is("ptr");
    }

    public boolean isDescriptor() {
        return is("box") || is("class");
    }

    /** Whether it is the address of a descriptor, as an allocatable or a pointer is. */
    public boolean holdsDescriptor() {
        return isAddress() && held().isDescriptor();
    }

    /** The array or scalar behind any addresses and descriptors. */
    public FirType data() {
        return isAddress() || isDescriptor() ? held().data() : this;
    }

    public FirType element() {
        return data().is("array") || data().is("!hlfir.expr") ? data().held() : data();
    }

    public int rank() {
        return data().extents.size();
    }

    public boolean isInteger() {
        return is("index") || kind.matches("u?i\\d+");
    }

    /** Whether it is a derived type with no descriptor in it. */
    public boolean isPlainRecord() {
        return is("type") && !text.contains("!fir.box") && !text.contains("!fir.class");
    }

    public boolean isReal() {
        return kind.matches("b?f\\d+");
    }

    /** The numbers in its brackets, as a character has its kind and perhaps its length. */
    public List<String> parameters() {
        return new MlirScanner(text, text.indexOf('<') + 1).items('>');
    }

    /** The size of a number or a logical, and else 0. */
    public int bytes() {
        if (is("complex")) {
            return 2 * held().bytes();
        } else if (is("logical")) {
            return Integer.parseInt(parameters().getFirst());
        } else if (is("f80") || is("index")) {
            return is("f80") ? 16 : 8;
        }
        return isInteger() || isReal() ? Math.ceilDiv(Integer.parseInt(kind.replaceAll("\\D", "")), 8) : 0;
    }

    /** The mangled name of a derived type. */
    public String name() {
        return text.substring(text.indexOf('<') + 1).split("[{(>]", 2)[0];
    }

    @Override
    public String toString() {
        return text;
    }
}
