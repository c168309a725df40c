package org.accrun.frontend.lift;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmType;

/** The instructions that only compute a value. */
final class Operators {
    private static final Set<BinaryOp> SIGNED =
            EnumSet.of(BinaryOp.SDIV, BinaryOp.SREM, BinaryOp.ASHR, BinaryOp.SMIN, BinaryOp.SMAX);
    private static final Set<BinaryOp> BITWISE = EnumSet.of(BinaryOp.AND, BinaryOp.OR, BinaryOp.XOR);
    private static final LlvmType WIDE = new LlvmType.Int(128);

    private final Operands operands;

    Operators(Operands operands) {
        this.operands = operands;
    }

    List<Expr> evaluate(Instruction instruction) {
        return switch (instruction.opcode()) {
            case "getelementptr" -> List.of(address(instruction));
            case "freeze" -> operands.parts(instruction.operand(0));
            case "select" -> select(instruction);
            case "bitcast", "extractvalue", "insertvalue", "extractelement", "insertelement", "shufflevector" ->
                new Rearrangements(operands).evaluate(instruction);
            default ->
                instruction.type().equals(WIDE) || instruction.operand(0).type().equals(WIDE)
                        ? WideIntegers.evaluate(instruction, operands)
                        : lanewise(instruction);
        };
    }

    private Expr address(Instruction instruction) {
        Expr address = operands.scalar(instruction.operand(0));
        for (Subscripts.Term term : Subscripts.of(instruction).terms()) {
            Expr index = Build.signed(
                    operands.scalar(term.index()), Part.first(term.index().type()));
            Expr wide = Build.resize(index, Type.I64, true);
            boolean inBounds = instruction.modifiers().contains("inbounds");
            address = new Expr.Offset(
                    address,
                    term.stride() == 1
                            ? wide
                            : new Expr.Binary(BinaryOp.MUL, wide, Build.i64(term.stride()), inBounds));
        }
        return Build.offset(address, Subscripts.of(instruction).constant());
    }

    private List<Expr> select(Instruction instruction) {
        List<Expr> conditions = operands.parts(instruction.operand(0));
        List<Expr> ifTrue = operands.parts(instruction.operand(1));
        List<Expr> ifFalse = operands.parts(instruction.operand(2));
        return IntStream.range(0, ifTrue.size())
                .<Expr>mapToObj(
                        i -> new Expr.Select(conditions.get(i % conditions.size()), ifTrue.get(i), ifFalse.get(i)))
                .toList();
    }

    private List<Expr> lanewise(Instruction instruction) {
        List<Expr> left = operands.parts(instruction.operand(0));
        List<Expr> right = operands.parts(instruction.operands().getLast());
        return IntStream.range(0, left.size())
                .mapToObj(lane -> scalar(instruction, left.get(lane), right.get(lane)))
                .toList();
    }

    private static Expr scalar(Instruction instruction, Expr left, Expr right) {
        Part from = Part.first(instruction.operand(0).type());
        Part to = Part.first(instruction.type());
        return switch (instruction.opcode()) {
            case "fadd" -> Build.op(BinaryOp.ADD, left, right);
            case "fsub" -> Build.op(BinaryOp.SUB, left, right);
            case "fmul" -> Build.op(BinaryOp.MUL, left, right);
            case "fdiv" -> Build.op(BinaryOp.FDIV, left, right);
            case "frem" -> Build.apply(MathFunction.FMOD, left, right);
            case "fneg" -> Build.apply(MathFunction.FNEG, left);
            case "icmp" -> compareIntegers(instruction.modifiers().getLast(), from, left, right);
            case "fcmp" -> compareReals(instruction.modifiers().getLast(), left, right);
            case "trunc", "zext", "ptrtoint", "inttoptr" -> Build.fromBits(Build.bitsOf(left), to);
            case "sext" -> Build.wrap(Build.resize(Build.signed(left, from), to.type(), true), to);
            case "fptrunc", "fpext" -> new Expr.Convert(ConvertOp.FLOAT_RESIZE, to.type(), left);
            case "fptosi" -> Build.wrap(new Expr.Convert(ConvertOp.FLOAT_TO_SIGNED, to.type(), left), to);
            case "fptoui" -> Build.wrap(new Expr.Convert(ConvertOp.FLOAT_TO_UNSIGNED, to.type(), left), to);
            case "sitofp" -> new Expr.Convert(ConvertOp.SIGNED_TO_FLOAT, to.type(), Build.signed(left, from));
            case "uitofp" -> new Expr.Convert(ConvertOp.UNSIGNED_TO_FLOAT, to.type(), left);
            default ->
                integer(
                        BinaryOp.valueOf(instruction.opcode().toUpperCase(Locale.ROOT)),
                        to,
                        left,
                        right,
                        instruction.modifiers().contains("nsw"));
        };
    }

    static Expr integer(BinaryOp op, Part part, Expr left, Expr right, boolean noSignedWrap) {
        if (BITWISE.contains(op) || (!part.isOdd() && part.type() != Type.BOOL)) {
            return new Expr.Binary(op, left, right, noSignedWrap);
        }
        boolean signed = SIGNED.contains(op);
        return Build.fromBits(Build.op(op, asNumber(left, part, signed), asNumber(right, part, signed)), part);
    }

    /** An integer of any width in a type that the IR computes with. */
    private static Expr asNumber(Expr integer, Part part, boolean signed) {
        if (part.type() == Type.BOOL) {
            return Build.resize(integer, Type.I32, signed);
        }
        return signed ? Build.signed(integer, part) : integer;
    }

    private static Expr compareIntegers(String predicate, Part part, Expr left, Expr right) {
        CompareOp op = CompareOp.valueOf(predicate.toUpperCase(Locale.ROOT));
        boolean signed = predicate.startsWith("s");
        return op == CompareOp.EQ || op == CompareOp.NE
                ? Build.compare(op, left, right)
                : Build.compare(op, asNumber(left, part, signed), asNumber(right, part, signed));
    }

    /** A predicate that begins with u also holds for a NaN, and so is the opposite of one that begins with o. */
    private static Expr compareReals(String predicate, Expr left, Expr right) {
        return switch (predicate) {
            case "oeq" -> Build.compare(CompareOp.EQ, left, right);
            case "une" -> Build.compare(CompareOp.NE, left, right);
            case "olt" -> Build.compare(CompareOp.FLT, left, right);
            case "ole" -> Build.compare(CompareOp.FLE, left, right);
            case "ogt" -> Build.compare(CompareOp.FGT, left, right);
            case "oge" -> Build.compare(CompareOp.FGE, left, right);
            case "one" -> Build.op(BinaryOp.OR, compareReals("olt", left, right), compareReals("ogt", left, right));
            case "uno" -> Build.op(BinaryOp.OR, compareReals("une", left, left), compareReals("une", right, right));
            case "ord" -> Build.not(compareReals("uno", left, right));
            case "ueq" -> Build.not(compareReals("one", left, right));
            case "ult" -> Build.not(compareReals("oge", left, right));
            case "ule" -> Build.not(compareReals("ogt", left, right));
            case "ugt" -> Build.not(compareReals("ole", left, right));
            case "uge" -> Build.not(compareReals("olt", left, right));
            default -> new Expr.Const(Type.BOOL, predicate.equals("true") ? 1 : 0);
        };
    }
}
