package org.accrun.language.sulong.hot;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.enums.BinaryOperator;
import com.oracle.truffle.llvm.parser.model.symbols.constants.NullConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.UndefinedConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.aggregate.StructureConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.floatingpoint.FloatingPointConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.integer.IntegerConstant;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.BinaryOperationInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.CastInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.CompareInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ExtractValueInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.FreezeInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.GetElementPointerInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.InsertValueInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Instruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.SelectInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.UnaryOperationInstruction;
import com.oracle.truffle.llvm.parser.nodes.LLVMSymbolReadResolver;
import com.oracle.truffle.llvm.runtime.CompareOperator;
import com.oracle.truffle.llvm.runtime.nodes.cast.LLVMToDoubleNode;
import com.oracle.truffle.llvm.runtime.nodes.cast.LLVMToFloatNode;
import com.oracle.truffle.llvm.runtime.types.AggregateType;
import com.oracle.truffle.llvm.runtime.types.PointerType;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.symbols.SSAValue;
import com.oracle.truffle.llvm.runtime.types.symbols.Symbol;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.IdentityHashMap;
import java.util.List;

/** Puts values on the JVM's operand stack: constants, variables and the results of pure instructions. */
final class Expressions {
    private static final MethodTypeDesc OF_TWO_REALS = MethodTypeDesc.of(CD_int, CD_double, CD_double);

    private final CodeBuilder code;
    private final Unit unit;
    private final Callees callees;
    private final IdentityHashMap<Symbol, int[]> variables = new IdentityHashMap<>();

    Expressions(CodeBuilder code, Unit unit, Callees callees) {
        this.code = code;
        this.unit = unit;
        this.callees = callees;
    }

    static boolean mayTrap(BinaryOperator operator) {
        return switch (operator) {
            case INT_SIGNED_DIVIDE, INT_UNSIGNED_DIVIDE, INT_SIGNED_REMAINDER, INT_UNSIGNED_REMAINDER -> true;
            default -> false;
        };
    }

    /** The variable of each field. */
    private int[] variables(Symbol value) {
        int[] slots = variables.get(value);
        if (slots == null) {
            List<Scalar> fields = Scalar.fields(value.getType());
            slots = new int[fields.size()];
            for (int i = 0; i < slots.length; i++) {
                slots[i] = code.allocateLocal(fields.get(i).kind());
            }
            variables.put(value, slots);
        }
        return slots;
    }

    void bind(Symbol value, int slot) {
        variables.put(value, new int[] {slot});
    }

    /** Takes all fields of a value from the stack. */
    void store(Symbol value) {
        List<Scalar> fields = Scalar.fields(value.getType());
        for (int i = fields.size() - 1; i >= 0; i--) {
            code.storeLocal(fields.get(i).kind(), variables(value)[i]);
        }
    }

    /** Pushes all fields of a value. */
    void push(SymbolImpl value) {
        for (int i = 0; i < Scalar.fields(value.getType()).size(); i++) {
            push(value, i);
        }
    }

    void push(SymbolImpl value, int field) {
        Scalar type = Scalar.fields(value.getType()).get(field);
        switch (value) {
            case Instruction instruction when unit.isFolded(value) -> compute(instruction);
            case SSAValue _ -> code.loadLocal(type.kind(), variables(value)[field]);
            case NullConstant _, UndefinedConstant _ -> pushZero(type);
            case IntegerConstant integer when type.bits == 64 -> code.loadConstant(integer.getValue());
            case IntegerConstant integer -> code.loadConstant(narrowed(integer.getValue(), type));
            case FloatingPointConstant _ ->
                code.loadConstant((ConstantDesc) unit.function.node(value).executeGeneric(null));
            case StructureConstant struct -> push(struct.getElement(field));
            default -> callees.pushConstant(code, unit.function, value);
        }
    }

    void pushZero(Scalar type) {
        switch (type) {
            case F32 -> code.fconst_0();
            case F64 -> code.dconst_0();
            case I64, POINTER -> code.lconst_0();
            default -> code.iconst_0();
        }
    }

    static int narrowed(long value, Scalar type) {
        return type == Scalar.I1 ? (int) value & 1 : (int) (value << -type.bits >> -type.bits);
    }

    /** Pushes an integer as one of the given kind, which is no narrower. */
    void pushExtended(SymbolImpl value, boolean signed, TypeKind wide) {
        Scalar type = Scalar.of(value.getType());
        push(value);
        if (!signed) {
            type.dropSign(code);
        } else if (type == Scalar.I1) {
            code.ineg();
        }
        if (wide != type.kind()) {
            code.i2l();
            if (!signed && type == Scalar.I32) {
                code.loadConstant(0xffffffffL).land();
            }
        }
    }

    void compute(Instruction instruction) {
        switch (instruction) {
            case GetElementPointerInstruction address -> address(address);
            case BinaryOperationInstruction binary -> binary(binary);
            case CastInstruction cast -> cast(cast);
            case CompareInstruction compare -> {
                Label otherwise = code.newLabel();
                Label end = code.newLabel();
                code.branch(test(compare), otherwise).iconst_0().goto_(end);
                code.labelBinding(otherwise).iconst_1().labelBinding(end);
            }
            case SelectInstruction select -> {
                Label chosen = code.newLabel();
                Label end = code.newLabel();
                jumpIf(select.getCondition(), chosen);
                push(select.getFalseValue());
                code.goto_(end).labelBinding(chosen);
                push(select.getTrueValue());
                code.labelBinding(end);
            }
            case UnaryOperationInstruction negation -> {
                push(negation.getOperand());
                operate(Scalar.of(negation.getType()), Opcode.INEG);
            }
            case FreezeInstruction freeze -> push(freeze.getValue());
            case ExtractValueInstruction extract ->
                push(
                        extract.getAggregate(),
                        extract.getIndices().iterator().next().intValue());
            case InsertValueInstruction insert -> {
                for (int i = 0; i < Scalar.fields(insert.getType()).size(); i++) {
                    if (i == insert.getIndex()) {
                        push(insert.getValue());
                    } else {
                        push(insert.getAggregate(), i);
                    }
                }
            }
            default -> throw new Declined(instruction.getClass());
        }
    }

    void jumpIf(SymbolImpl condition, Label target) {
        if (condition instanceof CompareInstruction compare && unit.isFolded(compare)) {
            code.branch(test(compare), target);
        } else {
            push(condition);
            code.ifne(target);
        }
    }

    /** Gives the jump that is taken when the comparison holds. */
    private Opcode test(CompareInstruction compare) {
        Scalar type = Scalar.of(compare.getLHS().getType());
        String operator = compare.getOperator().name();
        Opcode jump = operator.endsWith("GREATER_THAN")
                ? Opcode.IFGT
                : operator.endsWith("GREATER_OR_EQUAL")
                        ? Opcode.IFGE
                        : operator.endsWith("LESS_THAN")
                                ? Opcode.IFLT
                                : operator.endsWith("LESS_OR_EQUAL")
                                        ? Opcode.IFLE
                                        : operator.endsWith("NOT_EQUAL") ? Opcode.IFNE : Opcode.IFEQ;
        if (type.isReal()) {
            return testReals(compare, type, jump);
        }
        // Extending the sign keeps the unsigned order too.
        boolean unsigned = operator.startsWith("INT_UNSIGNED");
        pushExtended(compare.getLHS(), true, type.kind());
        pushExtended(compare.getRHS(), true, type.kind());
        if (unsigned) {
            ClassDesc operand = type.kind().upperBound();
            code.invokestatic(
                    type.bits == 64 ? CD_Long : CD_Integer,
                    "compareUnsigned",
                    MethodTypeDesc.of(CD_int, operand, operand));
        } else if (type.bits == 64) {
            code.lcmp();
        } else {
            return Opcode.valueOf("IF_ICMP".concat(jump.name().substring(2)));
        }
        return jump;
    }

    private Opcode testReals(CompareInstruction compare, Scalar type, Opcode jump) {
        CompareOperator operator = compare.getOperator();
        String function =
                switch (operator) {
                    case FP_ORDERED, FP_UNORDERED -> "unordered";
                    case FP_ORDERED_NOT_EQUAL, FP_UNORDERED_EQUAL -> "apart";
                    case FP_TRUE, FP_FALSE -> throw new Declined(operator);
                    default -> "";
                };
        for (SymbolImpl operand : Unit.operands(compare)) {
            push(operand);
            Scalar.convert(code, type.kind(), function.isEmpty() ? type.kind() : TypeKind.DOUBLE);
        }
        if (!function.isEmpty()) {
            code.invokestatic(Support.CLASS, function, OF_TWO_REALS);
            return operator == CompareOperator.FP_UNORDERED ? Opcode.IFNE : jump;
        }
        boolean nanIsGreater = operator.name().startsWith("FP_ORDERED") == (jump == Opcode.IFLT || jump == Opcode.IFLE);
        Opcode ofFloats = nanIsGreater ? Opcode.FCMPG : Opcode.FCMPL;
        Opcode ofDoubles = nanIsGreater ? Opcode.DCMPG : Opcode.DCMPL;
        code.with(OperatorInstruction.of(type == Scalar.F32 ? ofFloats : ofDoubles));
        return jump;
    }

    private void address(GetElementPointerInstruction address) {
        Scalar.of(address.getType()); // declines a vector of addresses
        push(address.getBasePointer());
        Type type = address.getBaseType() == null
                ? address.getBasePointer().getType()
                : new PointerType(address.getBaseType());
        long offset = 0;
        for (SymbolImpl index : address.getIndices()) {
            AggregateType aggregate = (AggregateType) type;
            Long constant = LLVMSymbolReadResolver.evaluateLongIntegerConstant(index);
            if (constant == null) {
                pushExtended(index, true, TypeKind.LONG);
                code.loadConstant(unit.function.offset(aggregate, 1)).lmul().ladd();
            } else {
                offset += unit.function.offset(aggregate, constant);
            }
            type = aggregate.getElementType(constant == null ? 0 : constant);
        }
        if (offset != 0) {
            code.loadConstant(offset).ladd();
        }
    }

    private void binary(BinaryOperationInstruction binary) {
        Scalar type = Scalar.of(binary.getType());
        Opcode opcode =
                switch (binary.getOperator()) {
                    case INT_ADD, FP_ADD -> Opcode.IADD;
                    case INT_SUBTRACT, FP_SUBTRACT -> Opcode.ISUB;
                    case INT_MULTIPLY, FP_MULTIPLY -> Opcode.IMUL;
                    case INT_SIGNED_DIVIDE, INT_UNSIGNED_DIVIDE, FP_DIVIDE -> Opcode.IDIV;
                    case INT_SIGNED_REMAINDER, INT_UNSIGNED_REMAINDER, FP_REMAINDER -> Opcode.IREM;
                    case INT_SHIFT_LEFT -> Opcode.ISHL;
                    case INT_LOGICAL_SHIFT_RIGHT -> Opcode.IUSHR;
                    case INT_ARITHMETIC_SHIFT_RIGHT -> Opcode.ISHR;
                    case INT_AND -> Opcode.IAND;
                    case INT_OR -> Opcode.IOR;
                    case INT_XOR -> Opcode.IXOR;
                };
        if (binary.getOperator().name().startsWith("INT_UNSIGNED")) {
            pushExtended(binary.getLHS(), false, TypeKind.LONG);
            pushExtended(binary.getRHS(), false, TypeKind.LONG);
            String name = opcode == Opcode.IDIV ? "udiv" : "urem";
            code.invokestatic(Support.CLASS, name, MethodTypeDesc.of(CD_long, CD_long, CD_long));
            type.fromLong(code);
            return;
        }
        for (SymbolImpl operand : Unit.operands(binary)) {
            push(operand);
            if (opcode == Opcode.IUSHR) {
                type.dropSign(code);
            }
        }
        if (opcode == Opcode.ISHL || opcode == Opcode.IUSHR || opcode == Opcode.ISHR) {
            Scalar.convert(code, type.kind(), TypeKind.INT);
        }
        operate(type, opcode);
        type.wrap(code);
    }

    /** Writes the instruction that does for {@code type} what {@code onInts} does for {@code int}. */
    void operate(Scalar type, Opcode onInts) {
        String letter = type.kind().name().substring(0, 1);
        code.with(OperatorInstruction.of(
                Opcode.valueOf(letter.concat(onInts.name().substring(1)))));
    }

    private void cast(CastInstruction cast) {
        SymbolImpl value = cast.getValue();
        Scalar from = Scalar.of(value.getType());
        Scalar to = Scalar.of(cast.getType());
        switch (cast.getOperator()) {
            case SIGN_EXTEND -> pushExtended(value, true, to.kind());
            case ZERO_EXTEND, INT_TO_PTR -> pushExtended(value, false, to.kind());
            case SIGNED_INT_TO_FP -> {
                pushExtended(value, true, from.kind());
                code.conversion(from.kind(), to.kind());
            }
            case UNSIGNED_INT_TO_FP -> {
                pushExtended(value, false, TypeKind.LONG);
                if (from == Scalar.I64) {
                    Class<?> sulongs = to == Scalar.F32
                            ? LLVMToFloatNode.LLVMUnsignedCastToFloatNode.class
                            : LLVMToDoubleNode.LLVMUnsignedCastToDoubleNode.class;
                    code.invokestatic(
                            ClassDesc.of(sulongs.getName()), "doI64", MethodTypeDesc.of(to.descriptor(), CD_long));
                } else {
                    code.conversion(TypeKind.LONG, to.kind());
                }
            }
            case FP_TO_UNSIGNED_INT -> {
                push(value);
                Scalar.convert(code, from.kind(), TypeKind.DOUBLE);
                code.invokestatic(Support.CLASS, "toUnsigned", MethodTypeDesc.of(CD_long, CD_double));
                to.fromLong(code);
            }
            case BITCAST, ADDRESS_SPACE_CAST -> {
                push(value);
                reinterpret(code, from, to);
            }
            case TRUNCATE, PTR_TO_INT, FP_TO_SIGNED_INT, FP_TRUNCATE, FP_EXTEND -> {
                push(value);
                Scalar.convert(code, from.kind(), to.kind());
                to.wrap(code);
            }
        }
    }

    static void reinterpret(CodeBuilder code, Scalar from, Scalar to) {
        if (from.isReal() != to.isReal()) {
            String name =
                    switch (to) {
                        case F32 -> "intBitsToFloat";
                        case F64 -> "longBitsToDouble";
                        case I32 -> "floatToRawIntBits";
                        default -> "doubleToRawLongBits";
                    };
            code.invokestatic(
                    to.bits == 32 ? CD_Float : CD_Double, name, MethodTypeDesc.of(to.descriptor(), from.descriptor()));
        }
    }
}
