package org.accrun.language.sulong.access;

import com.oracle.truffle.llvm.runtime.LLVMLanguage;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Every field of Sulong's that accrun reads or writes, because Sulong has no method for it. A test checks each. */
public enum PrivateField {
    CODE_ENTRANCE("runtime.LLVMFunctionCode", "cachedNativeWrapperFactory", "CallTarget"),
    CONVERTER_FUNCTION("parser.LazyToTruffleConverterImpl", "method", "FunctionDefinition"),
    CONVERTER_LAYOUT("parser.LazyToTruffleConverterImpl", "dataLayout", "DataLayout"),
    CONVERTER_MODULE("parser.LazyToTruffleConverterImpl", "runtime", "LLVMParserRuntime"),
    CONVERTER_PARSER("parser.LazyToTruffleConverterImpl", "parser", "LazyFunctionParser"),
    CONVERTER_SOURCE("parser.LazyToTruffleConverterImpl", "source", "Source"),
    FACTORY_OPTIONS("parser.factories.BasicNodeFactory", "engineOptions", "CommonLanguageOptions"),
    FUNCTION_BODY("runtime.nodes.func.LLVMFunctionStartNode", "node", "LLVMExpressionNode"),
    FUNCTION_CODE("runtime.LLVMFunction", "function", "Function"),
    FUNCTION_CONVERTER("runtime.LLVMFunctionCode$LazyLLVMIRFunction", "converter", "LazyToTruffleConverter"),
    GLOBALS("runtime.LLVMContext", "globalsBlockStore", "EconomicMap"),
    LIBRARY_NUMBERS("runtime.LLVMLanguage", "idGenerater", "IDGenerater"),
    LOADER_MODULE("initialization.LoadModulesNode", "parserRuntime", "LLVMParserRuntime"),
    LOADER_SYMBOLS("initialization.LoadModulesNode", "initSymbols", "InitializeSymbolsNode"),
    LOCATION_SECTION("runtime.debug.scope.LLVMSourceLocation", "lazySourceSection", "LazySourceSection"),
    MODULE_FACTORY("parser.LLVMParserRuntime", "nodeFactory", "NodeFactory"),
    NATIVE_DEFAULT("nativemode.runtime.NFIContextExtension", "defaultLibraryHandle", "Object"),
    NATIVE_LIBRARIES("nativemode.runtime.NFIContextExtension", "libraryHandles", "List"),
    NATIVE_SIGNATURES("nativemode.runtime.NFIContextExtension", "signatureSourceCache", "SignatureSourceCache"),
    PARSER_ATTRIBUTES("parser.model.functions.LazyFunctionParser", "paramAttributes", "ParameterAttributes"),
    PARSER_DONE("parser.model.functions.LazyFunctionParser", "isParsed", "boolean"),
    PARSER_FUNCTION("parser.model.functions.LazyFunctionParser", "function", "FunctionDefinition"),
    PARSER_MODE("parser.model.functions.LazyFunctionParser", "mode", "int"),
    PARSER_SCANNER("parser.model.functions.LazyFunctionParser", "scanner", "LazyScanner"),
    PARSER_TYPES("parser.model.functions.LazyFunctionParser", "types", "Types"),
    PLATFORM("nativemode.NativeConfiguration", "platformCapability", "PlatformCapability"),
    SIGNATURE_CACHE("nativemode.runtime.NFIContextExtension$SignatureSourceCache", "sigCache", "WeakHashMap"),
    SYMBOL_CODE("initialization.InitializeSymbolsNode$AllocLLVMFunctionNode", "functionCode", "LLVMFunctionCode"),
    SYMBOLS_FUNCTIONS("initialization.InitializeSymbolsNode", "allocFuncs", "AllocSymbolNode[]");

    private static final Map<PrivateField, Field> FOUND = new ConcurrentHashMap<>();

    private final String owner;
    private final String member;
    private final String type;

    PrivateField(String owner, String member, String type) {
        this.owner = owner;
        this.member = member;
        this.type = type;
    }

    public Object read(Object instance) {
        try {
            return field().get(instance);
        } catch (IllegalAccessException e) {
            throw otherVersion(e);
        }
    }

    public void write(Object instance, Object value) {
        try {
            field().set(instance, value);
        } catch (IllegalAccessException e) {
            throw otherVersion(e);
        }
    }

    public boolean isOf(Object instance) {
        return field().getDeclaringClass().isInstance(instance);
    }

    public Field field() {
        return FOUND.computeIfAbsent(this, PrivateField::find);
    }

    private Field find() {
        try {
            Field field = Class.forName(
                            "com.oracle.truffle.llvm.".concat(owner), false, LLVMLanguage.class.getClassLoader())
                    .getDeclaredField(member);
            if (!field.getType().getSimpleName().equals(type)) {
                throw new NoSuchFieldException(
                        owner + "." + member + " is a " + field.getType().getSimpleName() + ", not a " + type);
            }
            field.setAccessible(true);
            return field;
        } catch (ReflectiveOperationException e) {
            throw otherVersion(e);
        }
    }

    public static LinkageError otherVersion(ReflectiveOperationException cause) {
        return new LinkageError("this version of Sulong is not the one that accrun was written for", cause);
    }
}
