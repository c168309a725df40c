package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.llvm.parser.LLVMParserRuntime;
import com.oracle.truffle.llvm.parser.LazyToTruffleConverterImpl;
import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.attributes.Attribute;
import com.oracle.truffle.llvm.parser.model.attributes.AttributesGroup;
import com.oracle.truffle.llvm.parser.model.blocks.InstructionBlock;
import com.oracle.truffle.llvm.parser.model.functions.FunctionDefinition;
import com.oracle.truffle.llvm.parser.model.functions.FunctionParameter;
import com.oracle.truffle.llvm.parser.model.symbols.constants.Constant;
import com.oracle.truffle.llvm.runtime.GetStackSpaceFactory;
import com.oracle.truffle.llvm.runtime.LLVMFunction;
import com.oracle.truffle.llvm.runtime.datalayout.DataLayout;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.types.AggregateType;
import com.oracle.truffle.llvm.runtime.types.PointerType;
import com.oracle.truffle.llvm.runtime.types.Type;
import java.util.List;
import org.accrun.language.sulong.PrivateField;
import org.jspecify.annotations.Nullable;

/** A function as Sulong has parsed it. Sulong itself forgets this once it has made its nodes. */
record SulongFunction(
        LLVMFunction symbol,
        List<FunctionParameter> parameters,
        List<InstructionBlock> blocks,
        LLVMSourceLocation location,
        LLVMParserRuntime module,
        DataLayout layout,
        Source source) {

    /** Sulong is making the function's nodes. */
    static SulongFunction of(LLVMFunction symbol, LazyToTruffleConverterImpl converter) {
        FunctionDefinition definition = (FunctionDefinition) field(converter, "method");
        return new SulongFunction(
                symbol,
                List.copyOf(definition.getParameters()),
                definition.getBlocks(),
                definition.getLexicalScope(),
                (LLVMParserRuntime) field(converter, "runtime"),
                (DataLayout) field(converter, "dataLayout"),
                (Source) field(converter, "source"));
    }

    private static Object field(Object converter, String name) {
        return PrivateField.read(LazyToTruffleConverterImpl.class, name, converter);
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

    /** The type of the struct that an argument is a copy of, if it is one. */
    static @Nullable Type copied(@Nullable AttributesGroup argument) {
        for (Attribute attribute : argument == null ? List.<Attribute>of() : argument.getAttributes()) {
            if (attribute instanceof Attribute.KnownAttribute known && known.getAttr() == Attribute.Kind.BYVAL) {
                if (attribute instanceof Attribute.KnownTypedAttribute typed) {
                    return typed.getType();
                }
                throw new Declined("byval without a type");
            }
        }
        return null;
    }
}
