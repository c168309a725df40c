package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.llvm.parser.LLVMParserRuntime;
import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.blocks.InstructionBlock;
import com.oracle.truffle.llvm.parser.model.functions.FunctionDefinition;
import com.oracle.truffle.llvm.parser.model.functions.FunctionParameter;
import com.oracle.truffle.llvm.parser.model.symbols.constants.Constant;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.TerminatingInstruction;
import com.oracle.truffle.llvm.runtime.GetStackSpaceFactory;
import com.oracle.truffle.llvm.runtime.LLVMFunction;
import com.oracle.truffle.llvm.runtime.datalayout.DataLayout;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.types.AggregateType;
import com.oracle.truffle.llvm.runtime.types.FunctionType;
import com.oracle.truffle.llvm.runtime.types.PointerType;
import com.oracle.truffle.llvm.runtime.types.PrimitiveType;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.VariableBitWidthType;
import com.oracle.truffle.llvm.runtime.types.VectorType;
import com.oracle.truffle.llvm.runtime.types.symbols.SSAValue;
import java.util.ArrayList;
import java.util.List;
import org.accrun.language.bytecode.Declined;
import org.accrun.language.bytecode.HotMethods;
import org.accrun.language.bytecode.Routine;
import org.accrun.language.bytecode.Scalar;
import org.accrun.language.bytecode.ValueType;
import org.accrun.language.sulong.access.CallSites;
import org.accrun.language.sulong.access.PrivateField;
import org.jspecify.annotations.Nullable;

/** A function as Sulong has parsed it. Sulong itself forgets this once it has made its nodes. */
final class SulongFunction {
    private static final int MOST_MEMBERS = 16;

    final LLVMFunction symbol;
    final List<FunctionParameter> parameters;
    final List<InstructionBlock> blocks;
    final LLVMSourceLocation location;
    final LLVMParserRuntime module;
    final DataLayout layout;
    final Source source;

    /** Sulong's value for each variable of the routine. */
    final List<SSAValue> values = new ArrayList<>();

    private @Nullable Routine routine;

    /** Sulong is making the function's nodes. */
    SulongFunction(LLVMFunction symbol, Object converter) {
        FunctionDefinition definition = (FunctionDefinition) PrivateField.CONVERTER_FUNCTION.read(converter);
        this.symbol = symbol;
        parameters = List.copyOf(definition.getParameters());
        blocks = definition.getBlocks();
        location = definition.getLexicalScope();
        module = (LLVMParserRuntime) PrivateField.CONVERTER_MODULE.read(converter);
        layout = (DataLayout) PrivateField.CONVERTER_LAYOUT.read(converter);
        source = (Source) PrivateField.CONVERTER_SOURCE.read(converter);
    }

    synchronized Routine routine(Linkage linkage) {
        if (routine == null) {
            routine = new RoutineReader(this, linkage).read();
        }
        return routine;
    }

    static List<Integer> successors(InstructionBlock block) {
        TerminatingInstruction end = block.getTerminatingInstruction();
        List<Integer> successors = new ArrayList<>(end.getSuccessorCount());
        for (int i = 0; i < end.getSuccessorCount(); i++) {
            successors.add(end.getSuccessor(i).getBlockIndex());
        }
        return successors;
    }

    String place(@Nullable LLVMSourceLocation at) {
        return HotMethods.place(source.isInternal() ? null : CallSites.usersOwn(at));
    }

    long size(Type type) {
        return offset(new PointerType(type), 1);
    }

    long offset(AggregateType type, long index) {
        try {
            return type.getOffsetOf(index, layout);
        } catch (Type.TypeOverflowException e) {
            throw new Declined(e);
        }
    }

    LLVMExpressionNode node(SymbolImpl constant) {
        return ((Constant) constant).createNode(module, layout, GetStackSpaceFactory.createAllocaFactory());
    }

    ValueType type(Type type) {
        ValueType known =
                switch (type) {
                    case PointerType _, FunctionType _ -> Scalar.POINTER;
                    case PrimitiveType primitive ->
                        switch (primitive.getPrimitiveKind()) {
                            case I1 -> Scalar.I1;
                            case I8 -> Scalar.I8;
                            case I16 -> Scalar.I16;
                            case I32 -> Scalar.I32;
                            case I64 -> Scalar.I64;
                            case FLOAT -> Scalar.F32;
                            case DOUBLE -> Scalar.F64;
                            default -> null;
                        };
                    case VariableBitWidthType wide
                    when wide.getBitSize() <= 2 * Long.SIZE -> new ValueType.Wide(wide.getBitSizeInt());
                    // The elements of other vectors do not lie in bytes of their own.
                    case VectorType vector
                    when type(vector.getElementType()) instanceof Scalar element && element != Scalar.I1 ->
                        compound(vector);
                    case StructureType struct -> compound(struct);
                    default -> null;
                };
        return known == null ? new ValueType.Other(type.toString()) : known;
    }

    private @Nullable ValueType compound(AggregateType type) {
        List<ValueType> members = new ArrayList<>();
        List<Long> offsets = new ArrayList<>();
        for (int i = 0; i < type.getNumberOfElements(); i++) {
            ValueType member = type(type.getElementType(i));
            if (i == MOST_MEMBERS || member instanceof ValueType.Other) {
                return null;
            }
            members.add(member);
            offsets.add(offset(type, i));
        }
        return new ValueType.Compound(members, offsets, size(type));
    }
}
