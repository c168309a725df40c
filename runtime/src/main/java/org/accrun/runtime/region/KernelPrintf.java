package org.accrun.runtime.region;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.Libc;

/**
 * Prints what a kernel passed to {@code printf}, one conversion at a time. The C library does the formatting and the
 * writing, so that the text takes its turn in the buffer of the host's own {@code printf}.
 */
final class KernelPrintf {
    private static final String CONVERSIONS = "diouxXeEfFgGaAcspn%";

    private final Arena arena;
    private final List<Type> types;
    private final long[] arguments;
    private final Launch launch;
    private int next;
    private long stream;

    private KernelPrintf(Arena arena, List<Type> types, long[] arguments, Launch launch) {
        this.arena = arena;
        this.types = types;
        this.arguments = arguments;
        this.launch = launch;
    }

    static void print(String format, List<Type> types, long[] arguments, Launch launch) {
        try (Arena arena = Arena.ofConfined()) {
            KernelPrintf printer = new KernelPrintf(arena, types, arguments, launch);
            int at = format.startsWith(Stmt.Print.TO_ERRORS) ? Stmt.Print.TO_ERRORS.length() : 0;
            printer.stream =
                    HostMemory.word(Libc.symbol(at == 0 ? "stdout" : "stderr").address());
            while (at < format.length()) {
                at = printer.printPart(format, at);
            }
        }
    }

    /** Prints plain text or one conversion, and returns where it ends. */
    private int printPart(String format, int start) {
        int end = start + 1;
        if (format.charAt(start) != '%') {
            end = format.indexOf('%', start) < 0 ? format.length() : format.indexOf('%', start);
            text(format.substring(start, end));
            return end;
        }
        if (end < format.length() && format.charAt(end) >= 0x80 && format.charAt(end) <= 0xff) {
            Libc.printf(stream, arena.allocateFrom("%c"), format.charAt(end));
            return end + 1;
        }
        StringBuilder specification = new StringBuilder("%");
        for (; end < format.length() && "-+ #'0123456789.*hlLqjzt".indexOf(format.charAt(end)) >= 0; end++) {
            extend(specification, format.charAt(end));
        }
        if (end == format.length() || CONVERSIONS.indexOf(format.charAt(end)) < 0) {
            text(format.substring(start, end));
            return end;
        }
        convert(specification.toString(), format.charAt(end));
        return end + 1;
    }

    private void extend(StringBuilder specification, char letter) {
        if (letter != '*') {
            specification.append(letter);
            return;
        }
        int number = (int) argument();
        if (number < 0 && specification.charAt(specification.length() - 1) == '.') {
            specification.setLength(specification.length() - 1);
        } else {
            specification.append(number);
        }
    }

    private void convert(String specification, char conversion) {
        switch (conversion) {
            case '%' -> text("%");
            case 'n' -> next++;
            case 's' ->
                Libc.printf(stream, arena.allocateFrom(specification.replace("l", "") + 's'), string(argument()));
            case 'e', 'E', 'f', 'F', 'g', 'G', 'a', 'A' -> {
                boolean single = next < types.size() && types.get(next) == Type.F32;
                long bits = argument();
                Libc.printfReal(
                        stream,
                        arena.allocateFrom(specification.replace("L", "") + conversion),
                        single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits));
            }
            default -> Libc.printf(stream, arena.allocateFrom(specification + conversion), argument());
        }
    }

    private void text(String text) {
        Libc.printf(stream, arena.allocateFrom("%s"), arena.allocateFrom(text).address());
    }

    private long argument() {
        return next < types.size() ? arguments[next++] : 0;
    }

    /** A host copy of the string that a kernel sees at an address. */
    private long string(long address) {
        if (address == 0) {
            return 0;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int letter;
        do {
            letter = (int) launch.read(address + bytes.size(), Type.I8);
            bytes.write(letter);
        } while (letter != 0);
        return arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes.toByteArray()).address();
    }
}
