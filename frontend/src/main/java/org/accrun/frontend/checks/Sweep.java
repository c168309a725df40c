package org.accrun.frontend.checks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;
import org.jspecify.annotations.Nullable;

/** How the numbers and addresses of one loop move from iteration to iteration, where they do so evenly. */
final class Sweep {
    /** A value in the first iteration, and what each further one adds. Both are known before the loop. */
    record Course(Sum first, Sum step) {
        static Course fixed(Sum value) {
            return new Course(value, Sum.ZERO);
        }

        Course plus(Course other) {
            return new Course(first.plus(other.first), step.plus(other.step));
        }

        Course times(Sum factor) {
            return new Course(first.times(factor), step.times(factor));
        }

        boolean isFixed() {
            return step.equals(Sum.ZERO);
        }
    }

    private static final int MOST_DEPTH = 40;

    private final Body body;
    private final int loop;
    private final Map<Sum.Leaf, Optional<Course>> known = new HashMap<>();
    private int depth;

    /** The loop has a preheader and one latch. */
    Sweep(Body body, int loop) {
        this.body = body;
        this.loop = loop;
    }

    int latch() {
        return body.graph.latches(loop).getFirst();
    }

    /** How often the loop goes back to its start, if it has one way out and that is decided by a counter. */
    @Nullable
    Sum repetitions(boolean leftElsewhere) {
        Instruction branch = body.block(latch()).terminator();
        if (leftElsewhere
                || !branch.is("br")
                || branch.operands().isEmpty()
                || !(body.definition(branch.operand(0)) instanceof Body.Definition(int _, Instruction test))
                || !test.is("icmp")) {
            return null;
        }
        String predicate = test.modifiers().getLast();
        boolean goesOnIfTrue = body.graph.node(branch.labels().getFirst()) == loop;
        Course gap = gap(test, !predicate.startsWith("u"));
        gap = gap == null && !predicate.startsWith("s") ? gap(test, false) : gap;
        if (gap == null || !gap.step().isConstant() || gap.isFixed()) {
            return null;
        }
        boolean closes = gap.step().constant() < 0;
        // While the right operand is the greater, the gap must close; while the left one is, it must rise to zero.
        boolean ends = predicate.length() == 2
                ? goesOnIfTrue == predicate.equals("ne")
                : closes == (goesOnIfTrue == (predicate.charAt(1) == 'l'));
        boolean includesEqual = predicate.length() == 3 && goesOnIfTrue == (predicate.charAt(2) == 'e');
        Sum distance = gap.first().times(closes ? 1 : -1).plus(includesEqual ? 1 : 0);
        long step = Math.abs(gap.step().constant());
        return !ends
                ? null
                : distance.isConstant()
                        ? Sum.of(Math.max(0, Math.ceilDiv(distance.constant(), step)))
                        : Sum.of(new Sum.Steps(distance, step));
    }

    private @Nullable Course gap(Instruction test, boolean signed) {
        Course left = of(test.operand(0), signed);
        Course right = of(test.operand(1), signed);
        return left == null || right == null ? null : right.plus(left.times(Sum.of(-1)));
    }

    @Nullable
    Course of(Sum sum) {
        Course total = Course.fixed(Sum.of(sum.constant()));
        for (Map.Entry<Sum.Term, Long> term : sum.terms().entrySet()) {
            Course course =
                    switch (term.getKey()) {
                        case Sum.Leaf leaf -> of(leaf.value(), leaf.signed());
                        case Sum.Product(Sum left, Sum right) -> product(of(left), of(right));
                        case Sum.Steps(Sum distance, long step) ->
                            of(distance) instanceof Course inner && inner.isFixed()
                                    ? Course.fixed(Sum.of(new Sum.Steps(inner.first(), step)))
                                    : null;
                    };
            if (course == null) {
                return null;
            }
            total = total.plus(course.times(Sum.of(term.getValue())));
        }
        return total;
    }

    private @Nullable Course of(Value value, boolean signed) {
        int bits = bits(value.type());
        if (bits == 0) {
            return null;
        }
        Sum.Leaf leaf = new Sum.Leaf(value, signed || bits == Long.SIZE);
        return switch (value) {
            case Value.Int number ->
                Course.fixed(Sum.of(leaf.signed() ? number.value() : number.value() & ((1L << bits) - 1)));
            case Value.Zero _ -> Course.fixed(Sum.ZERO);
            case Value.Global _ -> Course.fixed(Sum.of(leaf));
            case Value.Computed(Instruction computed) -> computed.is("getelementptr") ? computed(computed, true) : null;
            case Value.Local _ ->
                body.definition(value) instanceof Body.Definition defined && body.graph.holds(loop, defined.node())
                        ? inside(leaf, defined)
                        : Course.fixed(Sum.of(leaf));
            default -> null;
        };
    }

    private @Nullable Course inside(Sum.Leaf leaf, Body.Definition defined) {
        Optional<Course> course = known.get(leaf);
        if (course == null) {
            depth++;
            course = Optional.ofNullable(
                    depth > MOST_DEPTH
                            ? null
                            : defined.instruction().is("phi")
                                    ? recurrence(leaf, defined)
                                    : computed(defined.instruction(), leaf.signed()));
            depth--;
            known.put(leaf, course);
        }
        return course.orElse(null);
    }

    /** A variable to which each iteration adds the same. */
    private @Nullable Course recurrence(Sum.Leaf leaf, Body.Definition defined) {
        Instruction phi = defined.instruction();
        if (defined.node() != loop || phi.operands().size() != 2) {
            return null;
        }
        int back = body.graph.node(phi.labels().getFirst()) == latch() ? 0 : 1;
        Sweep once = new Sweep(body, loop);
        once.depth = depth + MOST_DEPTH / 2;
        once.known.put(leaf, Optional.of(Course.fixed(Sum.of(leaf))));
        Course next = once.of(phi.operand(back), leaf.signed());
        Course start = of(phi.operand(1 - back), leaf.signed());
        Sum step = next == null || !next.isFixed()
                ? null
                : next.first().plus(Sum.of(leaf).times(-1));
        return start == null || step == null || step.mentions(leaf.value()) ? null : new Course(start.first(), step);
    }

    private @Nullable Course computed(Instruction instruction, boolean signed) {
        boolean wide = bits(instruction.type()) == Long.SIZE;
        List<String> flags = instruction.modifiers();
        if (!wide
                && !flags.contains(signed ? "nsw" : "nuw")
                && !instruction.is("or")
                && !instruction.is("zext")
                && !(signed && instruction.is("sext"))) {
            return null;
        }
        return switch (instruction.opcode()) {
            case "add" -> sum(of(instruction.operand(0), signed), of(instruction.operand(1), signed), 1);
            case "or" ->
                flags.contains("disjoint")
                        ? sum(of(instruction.operand(0), signed), of(instruction.operand(1), signed), 1)
                        : null;
            case "sub" -> sum(of(instruction.operand(0), signed), of(instruction.operand(1), signed), -1);
            case "mul" -> product(of(instruction.operand(0), signed), of(instruction.operand(1), signed));
            case "shl" ->
                instruction.operand(1) instanceof Value.Int shift
                        ? product(of(instruction.operand(0), signed), Course.fixed(Sum.of(1L << shift.value())))
                        : null;
            case "xor" ->
                instruction.operand(1) instanceof Value.Int mask && mask.value() == -1
                        ? sum(Course.fixed(Sum.of(-1)), of(instruction.operand(0), signed), -1)
                        : null;
            case "sext" -> of(instruction.operand(0), true);
            case "trunc" -> of(instruction.operand(0), signed);
            case "zext" ->
                flags.contains("nneg") && of(instruction.operand(0), true) instanceof Course course
                        ? course
                        : of(instruction.operand(0), false);
            case "getelementptr" -> address(instruction);
            default -> null;
        };
    }

    private @Nullable Course address(Instruction instruction) {
        Course address = of(instruction.operand(0), true);
        LlvmType type = instruction.subject();
        for (int i = 1; i < instruction.operands().size(); i++) {
            Value index = instruction.operand(i);
            if (i > 1 && type instanceof LlvmType.Struct && index instanceof Value.Int field) {
                address = sum(address, Course.fixed(Sum.of(type.offsetOf(field.value()))), 1);
                type = type.member(field.value());
            } else {
                type = i > 1 ? type.member(0) : type;
                address = sum(address, of(index, true), type.bytes());
            }
        }
        return address;
    }

    private static @Nullable Course sum(@Nullable Course left, @Nullable Course right, long factor) {
        return left == null || right == null ? null : left.plus(right.times(Sum.of(factor)));
    }

    private static @Nullable Course product(@Nullable Course left, @Nullable Course right) {
        if (left == null || right == null) {
            return null;
        }
        return left.isFixed() ? right.times(left.first()) : right.isFixed() ? left.times(right.first()) : null;
    }

    /** 0 for a type that no sum can hold. */
    static int bits(LlvmType type) {
        return type.equals(LlvmType.Primitive.POINTER)
                ? Long.SIZE
                : type instanceof LlvmType.Int(int bits) && bits > 1 && bits <= Long.SIZE ? bits : 0;
    }
}
