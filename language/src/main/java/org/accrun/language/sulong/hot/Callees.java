package org.accrun.language.sulong.hot;

import static java.lang.constant.ConstantDescs.CD_Object;

import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.ValueSymbol;
import com.oracle.truffle.llvm.parser.model.functions.FunctionSymbol;
import com.oracle.truffle.llvm.parser.model.symbols.constants.CastConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.Constant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.GetElementPointerConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.InlineAsmConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.integer.IntegerConstant;
import com.oracle.truffle.llvm.parser.model.symbols.globals.GlobalVariable;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Call;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Instruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.LandingpadInstruction;
import com.oracle.truffle.llvm.runtime.LLVMAlias;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.LLVMFunction;
import com.oracle.truffle.llvm.runtime.LLVMFunctionCode;
import com.oracle.truffle.llvm.runtime.LLVMFunctionDescriptor;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.pointer.LLVMManagedPointer;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import com.oracle.truffle.llvm.runtime.pointer.LLVMPointer;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.accrun.language.sulong.EntryPointNode;
import org.accrun.language.sulong.TrackedOperator;
import org.accrun.language.sulong.hot.GeneratedClasses.Recipe;
import org.jspecify.annotations.Nullable;

/** Gives compiled code a method for each call, and for each operation that it leaves to Sulong. */
final class Callees {
    record Method(ClassDesc owner, MethodTypeDesc type) {
        void invoke(CodeBuilder code) {
            code.invokestatic(owner, GeneratedClasses.METHOD, type);
        }
    }

    private final LLVMContext context;
    private final GeneratedClasses classes;
    private final Map<RootNode, SulongFunction> functions;
    private final NativeCalls natives;

    /** Empty for a function that was declined. */
    private final IdentityHashMap<LLVMFunction, Optional<Method>> compiled = new IdentityHashMap<>();

    Callees(
            LLVMContext context,
            GeneratedClasses classes,
            Map<RootNode, SulongFunction> functions,
            NativeCalls natives) {
        this.context = context;
        this.classes = classes;
        this.functions = functions;
        this.natives = natives;
    }

    static boolean isDirect(Call call) {
        return call.getCallTarget() instanceof Constant;
    }

    /** Some of Sulong's nodes for intrinsics need their constants as such. */
    static boolean isPassed(Call call, SymbolImpl argument) {
        return !(argument instanceof Constant && isIntrinsic(call));
    }

    private static boolean isIntrinsic(Call call) {
        return call.getCallTarget() instanceof FunctionSymbol callee
                && callee.getName().startsWith("llvm.");
    }

    /** What the method for a call takes: the pointer of an indirect call, and the arguments. */
    static List<SymbolImpl> arguments(Call call) {
        List<SymbolImpl> arguments = new ArrayList<>(Arrays.asList(call.getArguments()));
        arguments.removeIf(argument -> !isPassed(call, argument));
        if (!isDirect(call)) {
            arguments.addFirst(call.getCallTarget());
        }
        return arguments;
    }

    /** Pushes an address, or something computed from one. */
    void pushConstant(CodeBuilder code, SulongFunction user, SymbolImpl constant) {
        Signature type = new Signature(Scalar.of(constant.getType()), List.of());
        if (isFixed(user, constant)) {
            Object value = Stub.ofConstant(user, constant)
                    .call(context.getThreadingStack().getStack(context.getLanguage()));
            code.loadConstant(Support.unbox(value));
            Scalar.of(constant.getType()).fromLong(code);
        } else {
            type.forward(code, 0);
            promise("constant", type, () -> Bridges.toSulong(type, Stub.ofConstant(user, constant)))
                    .invoke(code);
        }
    }

    /** A thread's own variable is not, and neither is a symbol that nothing defines, which is an error only when it is reached. */
    private boolean isFixed(SulongFunction user, SymbolImpl constant) {
        return switch (constant) {
            case GlobalVariable variable -> !variable.isThreadLocal() && find(user, variable.getName()) != null;
            case FunctionSymbol function -> find(user, function.getName()) != null;
            case GetElementPointerConstant address -> isFixed(user, address.getBasePointer());
            case CastConstant cast -> !Scalar.of(cast.getType()).isReal() && isFixed(user, cast.getValue());
            default -> constant instanceof IntegerConstant;
        };
    }

    private @Nullable LLVMPointer find(SulongFunction user, String name) {
        return context.getSymbolUncached(LLVMAlias.resolveAlias(user.module().lookupSymbol(name)));
    }

    Method operation(SulongFunction user, Instruction instruction) {
        Signature type = Signature.of(instruction.getType(), Unit.operands(instruction));
        MethodTypeDesc descriptor = instruction instanceof LandingpadInstruction
                ? type.descriptor().insertParameterTypes(2, CD_Object)
                : type.descriptor();
        return promise(
                "operation", descriptor, () -> Bridges.toSulong(type, descriptor, Stub.ofOperation(user, instruction)));
    }

    /** A call that does not return, such as a {@code throw}, is left to Sulong, whose stack trace then has its line. */
    Method call(SulongFunction caller, Call call, boolean returns) {
        for (int i = call.getFunctionType().getNumberOfArguments(); i < call.getArgumentCount(); i++) {
            if (SulongFunction.copied(call.getParameterAttributesGroup(i)) != null) {
                throw new Declined("a struct among variable arguments");
            }
        }
        Signature type = Signature.of(call.getType(), arguments(call));
        LLVMSourceLocation location = ((Instruction) call).getSourceLocation();
        Supplier<Recipe> stub = () -> Bridges.toSulong(type, Stub.ofCall(caller, call, location));
        if (call.getCallTarget() instanceof InlineAsmConstant) {
            throw new Declined("inline assembly");
        } else if (!isDirect(call)) {
            return promise("indirect", type, () -> indirect(type, promise("stub", type, stub)));
        }
        LLVMFunctionCode callee = returns && !isIntrinsic(call) && call.getCallTarget() instanceof ValueSymbol named
                ? code(find(caller, named.getName()))
                : null;
        if (callee == null) {
            return promise("stub", type, stub);
        }
        String place = HotCode.place(caller, location);
        return promise(callee.getLLVMFunction().getName(), type, () -> {
            Recipe direct = callee.isLLVMIRFunction()
                    ? direct(callee.getLLVMIRFunctionSlowPath().getRootNode(), type, place)
                    : natives.recipe(callee, type, place);
            return direct == null ? stub.get() : direct;
        });
    }

    private static @Nullable LLVMFunctionCode code(@Nullable LLVMPointer pointer) {
        return LLVMManagedPointer.isInstance(pointer)
                        && LLVMManagedPointer.cast(pointer).getObject() instanceof LLVMFunctionDescriptor function
                ? function.getFunctionCode()
                : null;
    }

    private @Nullable Recipe direct(RootNode callee, Signature type, String place) {
        if (callee instanceof EntryPointNode node) {
            return Bridges.toEntryPoint(node.entry(), type, place);
        } else if (callee instanceof TrackedOperator tracked) {
            return tracked(tracked, type);
        }
        Method method = compiled(callee, type);
        return method == null ? null : Bridges.toFunction(method, type, place);
    }

    /** The method of a function, if it can have one of that type. */
    private @Nullable Method compiled(RootNode root, Signature type) {
        SulongFunction function = functions.get(root);
        Method method = function == null ? null : compiled(function);
        return method != null && method.type().equals(type.descriptor()) ? method : null;
    }

    @Nullable
    Method compiled(SulongFunction function) {
        synchronized (classes) {
            Optional<Method> known = compiled.get(function.symbol());
            if (known == null) {
                known = compile(function);
                compiled.put(function.symbol(), known);
            }
            return known.orElse(null);
        }
    }

    private Optional<Method> compile(SulongFunction function) {
        try {
            if (function.symbol().getType().isVarargs()) {
                throw new Declined("variable arguments");
            }
            Signature type = Signature.of(function.symbol().getType().getReturnType(), function.parameters());
            FlowGraph graph = new FlowGraph(function.blocks());
            Unit unit = new Unit(function, graph, graph.blocks());
            Method method = promise(
                    function.symbol().getName(),
                    type,
                    () -> new Recipe(
                            type.descriptor(),
                            HotCode.place(function, function.location()),
                            null,
                            (code, owner) -> new UnitWriter(code, owner, unit, this).write()));
            classes.load(method.owner());
            HotCode.log("function", function, null);
            return Optional.of(method);
        } catch (Declined declined) {
            HotCode.log("function", function, declined);
            return Optional.empty();
        }
    }

    private @Nullable Recipe tracked(TrackedOperator tracked, Signature type) {
        Method operator = compiled(tracked.operator(), type);
        Signature noticed = new Signature(null, Collections.nCopies(tracked.allocates() ? 2 : 1, Scalar.I64));
        Recipe told = direct(tracked.notice(), noticed, "");
        if (operator == null || told == null) {
            return null;
        }
        return Bridges.tracked(type, tracked.allocates(), operator, promise("notice", noticed, () -> told));
    }

    private Recipe indirect(Signature type, Method otherwise) {
        Signature called = new Signature(
                type.result(), type.parameters().subList(1, type.parameters().size()));
        LongFunction<@Nullable MethodHandle> targets = new IndirectTargets(address -> {
            LLVMFunctionDescriptor callee = context.getFunctionDescriptor(LLVMNativePointer.create(address));
            Method method = callee != null && callee.getFunctionCode().isLLVMIRFunction()
                    ? compiled(
                            callee.getFunctionCode().getLLVMIRFunctionSlowPath().getRootNode(), called)
                    : null;
            return method == null ? null : classes.handle(method.owner(), called.methodType());
        });
        return Bridges.indirect(type, called, targets, otherwise);
    }

    private Method promise(String hint, Signature type, Supplier<Recipe> recipe) {
        return promise(hint, type.descriptor(), recipe);
    }

    private Method promise(String hint, MethodTypeDesc type, Supplier<Recipe> recipe) {
        return new Method(classes.promise(hint, recipe), type);
    }
}
