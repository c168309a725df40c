package org.accrun.language.sulong.hot;

import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.symbols.constants.Constant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.NullConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.UndefinedConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.aggregate.AggregateConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.floatingpoint.FloatingPointConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.integer.BigIntegerConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.integer.IntegerConstant;
import com.oracle.truffle.llvm.runtime.types.symbols.SSAValue;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.accrun.language.bytecode.Operand;
import org.accrun.language.bytecode.Scalar;
import org.accrun.language.bytecode.ValueType;

/** Reads the values that one function's instructions use. */
final class OperandReader {
    private final SulongFunction function;
    private final Linkage linkage;
    private final IdentityHashMap<SSAValue, Operand.Variable> variables = new IdentityHashMap<>();

    OperandReader(SulongFunction function, Linkage linkage) {
        this.function = function;
        this.linkage = linkage;
    }

    Operand.Variable variable(SSAValue value) {
        Operand.Variable variable = variables.get(value);
        if (variable == null) {
            variable = new Operand.Variable(variables.size(), function.type(value.getType()));
            variables.put(value, variable);
            function.values.add(value);
        }
        return variable;
    }

    Operand read(SymbolImpl value) {
        if (value instanceof SSAValue variable) {
            return variable(variable);
        }
        ValueType type = value instanceof Constant ? function.type(value.getType()) : new ValueType.Other("metadata");
        return switch (value) {
            case SymbolImpl _ when type instanceof ValueType.Other -> new Operand.Literal(type, List.of());
            case NullConstant _, UndefinedConstant _ -> new Operand.Literal(type, List.of());
            case IntegerConstant integer
            when type instanceof Scalar -> new Operand.Literal(type, List.of(integer.getValue()));
            case IntegerConstant integer -> wide(type, BigInteger.valueOf(integer.getValue()));
            case BigIntegerConstant integer -> wide(type, integer.getValue());
            case FloatingPointConstant _ ->
                new Operand.Literal(
                        type, List.of(Crossing.bits(function.node(value).executeGeneric(null))));
            case AggregateConstant aggregate -> {
                List<Operand> members = new ArrayList<>();
                for (int i = 0; i < aggregate.getElementCount(); i++) {
                    members.add(read(aggregate.getElement(i)));
                }
                yield new Operand.Members(type, members);
            }
            default ->
                new Operand.Symbol(type, () -> linkage.fixed(function, value), () -> Stub.ofConstant(function, value));
        };
    }

    private static Operand wide(ValueType type, BigInteger value) {
        BigInteger bits =
                value.mod(BigInteger.ONE.shiftLeft(type instanceof ValueType.Wide wide ? wide.bits() : Long.SIZE));
        return new Operand.Literal(
                type, List.of(bits.longValue(), bits.shiftRight(Long.SIZE).longValue()));
    }
}
