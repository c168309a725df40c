package org.accrun.language.sulong;

import com.oracle.truffle.api.RootCallTarget;
import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.llvm.parser.LLVMParserRuntime;
import com.oracle.truffle.llvm.parser.LazyToTruffleConverterImpl;
import com.oracle.truffle.llvm.parser.elf.ElfFile;
import com.oracle.truffle.llvm.parser.listeners.Function;
import com.oracle.truffle.llvm.parser.listeners.ParameterAttributes;
import com.oracle.truffle.llvm.parser.listeners.ParserListener;
import com.oracle.truffle.llvm.parser.listeners.Types;
import com.oracle.truffle.llvm.parser.model.functions.FunctionDefinition;
import com.oracle.truffle.llvm.parser.model.functions.LazyFunctionParser;
import com.oracle.truffle.llvm.parser.scanner.Block;
import com.oracle.truffle.llvm.parser.scanner.LLVMScanner;
import com.oracle.truffle.llvm.parser.scanner.RecordBuffer;
import com.oracle.truffle.llvm.runtime.LLVMFunction;
import com.oracle.truffle.llvm.runtime.LLVMFunctionCode;
import com.oracle.truffle.llvm.runtime.LLVMFunctionCode.LazyLLVMIRFunction;
import com.oracle.truffle.llvm.runtime.LLVMSymbol;
import com.oracle.truffle.llvm.runtime.debug.type.LLVMSourceFunctionType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Set;
import org.accrun.language.sulong.access.PrivateField;
import org.graalvm.polyglot.io.ByteSequence;
import org.jspecify.annotations.Nullable;

/**
 * Has Sulong parse a function of a library without its debug information. That is most of libc++, and would take a third
 * of a C++ program's start. No message names a line of a library.
 */
final class WithoutDebugInfo implements LLVMFunctionCode.LazyToTruffleConverter {
    /** The words that open these blocks in a module: an abbreviation, the block's number, and the width of its own. */
    private static final int OPENS_KINDS = 1 | 22 << 3 | 3 << 11;

    private static final int OPENS_METADATA = 1 | 15 << 3 | 4 << 11;
    private static final int OPENS_SKIPPED_BLOCK = 1 | 18 << 3 | 4 << 11;
    private static final Set<Integer> DEBUG_RECORDS = Set.of(33, 35, 61, 62, 63, 64, 65);

    private final LazyToTruffleConverterImpl original;
    private boolean parsed;

    private WithoutDebugInfo(LazyToTruffleConverterImpl original) {
        this.original = original;
    }

    /** The same library, in which the module's metadata is a block that Sulong skips. It needs {@link #adapt}. */
    static Source hide(Source library) {
        byte[] bytes = library.getBytes().toByteArray();
        int start = (int) ElfFile.create(library.getBytes())
                .getSectionHeaderTable()
                .getEntry(".llvmbc")
                .getOffset();
        IntBuffer words = ByteBuffer.wrap(bytes, start, bytes.length - start)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer();
        int kinds = 0;
        while (words.get(kinds) != OPENS_KINDS) {
            kinds++;
        }
        int metadata = kinds + 2 + words.get(kinds + 1);
        if (words.get(metadata) != OPENS_METADATA) {
            throw new LinkageError(library.getName() + " is not the one that accrun was written for");
        }
        words.put(metadata, OPENS_SKIPPED_BLOCK);
        return Source.newBuilder("llvm", ByteSequence.create(bytes), library.getName())
                .internal(true)
                .build();
    }

    /** Does nothing the second time, which comes when contexts share an engine. */
    static void adapt(LLVMParserRuntime module) {
        for (LLVMSymbol symbol : module.getFileScope().values()) {
            if (symbol instanceof LLVMFunction function
                    && function.getFunction() instanceof LazyLLVMIRFunction lazy
                    && PrivateField.FUNCTION_CONVERTER.read(lazy) instanceof LazyToTruffleConverterImpl original) {
                PrivateField.FUNCTION_CONVERTER.write(lazy, new WithoutDebugInfo(original));
            }
        }
    }

    /** Sulong's own converter of a function. */
    static Object unwrap(Object converter) {
        return converter instanceof WithoutDebugInfo wrapper ? wrapper.original : converter;
    }

    @Override
    public RootCallTarget convert() {
        LazyFunctionParser parser = (LazyFunctionParser) PrivateField.CONVERTER_PARSER.read(original);
        synchronized (parser.scope) {
            if (!parsed) {
                parse(parser);
                parsed = true;
            }
        }
        return original.convert();
    }

    @Override
    public @Nullable LLVMSourceFunctionType getSourceType() {
        return null;
    }

    private static void parse(LazyFunctionParser parser) {
        Function function = new Function(
                parser.scope,
                (Types) PrivateField.PARSER_TYPES.read(parser),
                (FunctionDefinition) PrivateField.PARSER_FUNCTION.read(parser),
                (Integer) PrivateField.PARSER_MODE.read(parser),
                (ParameterAttributes) PrivateField.PARSER_ATTRIBUTES.read(parser));
        function.setupScope();
        ((LLVMScanner.LazyScanner) PrivateField.PARSER_SCANNER.read(parser)).scanBlock(new ParserListener() {
            @Override
            public ParserListener enter(Block block) {
                return block == Block.CONSTANTS ? function.enter(block) : ParserListener.DEFAULT;
            }

            @Override
            public void record(RecordBuffer record) {
                if (!DEBUG_RECORDS.contains(record.getId())) {
                    function.record(record);
                }
            }

            @Override
            public void exit() {
                function.exit();
            }
        });
        PrivateField.PARSER_DONE.write(parser, true);
    }
}
