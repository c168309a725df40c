package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.frontend.lift.Memory.Location;

/** {@code memcpy}, {@code memmove} and {@code memset}: a few accesses if they are short, else a loop over words. */
final class BulkMemory {
    private static final int MOST_WORDS_IN_LINE = 16;

    private final LiftedCode code;
    private final Memory memory;

    BulkMemory(LiftedCode code, Memory memory) {
        this.code = code;
        this.memory = memory;
    }

    void fill(Location to, Expr value, Expr bytes) {
        if (isShort(to.alignment(), bytes)) {
            for (Part word : words(to, to, ((Expr.Const) bytes).bits())) {
                memory.store(to.plus(word.offset()), word, repeated(value, word));
            }
        } else {
            sweep(
                    to,
                    to,
                    bytes,
                    false,
                    (offset, word) -> memory.store(at(to, offset, word), word, repeated(value, word)));
        }
    }

    void copy(Location to, Location from, Expr bytes, boolean mayOverlap) {
        if (isShort(Math.min(to.alignment(), from.alignment()), bytes)) {
            List<Part> words = words(to, from, ((Expr.Const) bytes).bits());
            List<Var> values = words.stream()
                    .map(word -> code.let(memory.load(from.plus(word.offset()), word)))
                    .toList();
            for (int i = 0; i < words.size(); i++) {
                memory.store(to.plus(words.get(i).offset()), words.get(i), values.get(i));
            }
            return;
        }
        BiConsumer<Expr, Part> step =
                (offset, word) -> memory.store(at(to, offset, word), word, memory.load(at(from, offset, word), word));
        if (mayOverlap) {
            code.add(new Stmt.If(
                    Build.compare(CompareOp.UGT, to.address(), from.address()),
                    code.collect(() -> sweep(to, from, bytes, true, step)),
                    code.collect(() -> sweep(to, from, bytes, false, step))));
        } else {
            sweep(to, from, bytes, false, step);
        }
    }

    private static boolean isShort(long alignment, Expr bytes) {
        return bytes instanceof Expr.Const known && known.bits() <= MOST_WORDS_IN_LINE * Math.min(8, alignment);
    }

    /** Words of the members' own types where those are known, so that a copied struct can become variables. */
    private static List<Part> words(Location to, Location from, long bytes) {
        List<Part> words = new ArrayList<>();
        long offset = 0;
        while (offset < bytes) {
            Type type = wordAt(to.plus(offset), from.plus(offset), bytes - offset);
            words.add(new Part(type, offset, type.bits()));
            offset += type.bytes();
        }
        return words;
    }

    private static Type wordAt(Location to, Location from, long bytes) {
        int widest = Math.min(to.wordBytes(bytes), from.wordBytes(bytes));
        return Stream.of(to, from)
                .flatMap(location -> location.place().scalar().type().scalar().stream())
                .filter(type -> type.bytes() <= widest && type.bytes() >= Math.min(4, widest))
                .findFirst()
                .orElse(Type.integer(widest));
    }

    /** Visits whole words, and any bytes after them one by one. */
    private void sweep(Location to, Location from, Expr bytes, boolean downwards, BiConsumer<Expr, Part> step) {
        Part word = Part.of(wordAt(to, from, 8));
        boolean even = word.bytes() == 1 || (bytes instanceof Expr.Const known && known.bits() % word.bytes() == 0);
        Expr inWords = even ? bytes : code.let(Build.op(BinaryOp.AND, bytes, -word.bytes()));
        List<Runnable> loops = new ArrayList<>();
        loops.add(() -> loop(Build.i64(0), inWords, word, downwards, step));
        if (!even) {
            loops.add(() -> loop(inWords, bytes, Part.of(Type.I8), downwards, step));
        }
        (downwards ? loops.reversed() : loops).forEach(Runnable::run);
    }

    private void loop(Expr start, Expr end, Part word, boolean downwards, BiConsumer<Expr, Part> step) {
        Var offset = code.let(downwards ? Build.op(BinaryOp.SUB, end, word.bytes()) : start);
        code.loop(label -> {
            code.breakUnless(
                    downwards ? Build.compare(CompareOp.SGE, offset, start) : Build.compare(CompareOp.SLT, offset, end),
                    label);
            step.accept(offset, word);
            Expr stride = Build.i64(downwards ? -word.bytes() : word.bytes());
            code.add(new Stmt.Assign(offset, new Expr.Binary(BinaryOp.ADD, offset, stride, true)));
        });
    }

    private static Location at(Location start, Expr offset, Part word) {
        return new Location(new Expr.Offset(start.address(), offset), word.bytes(), start.place());
    }

    private static Expr repeated(Expr value, Part word) {
        long ones = 0x0101010101010101L;
        return value instanceof Expr.Const known
                ? new Expr.Const(word.type(), (known.bits() & 0xff) * ones)
                : Build.fromBits(Build.op(BinaryOp.MUL, Build.resize(value, Type.I64, false), ones), word);
    }
}
