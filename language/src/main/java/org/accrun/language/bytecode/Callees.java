package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_Throwable;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.accrun.language.bytecode.GeneratedClasses.Recipe;
import org.accrun.language.bytecode.Interpreter.Fallback;
import org.accrun.language.bytecode.Routine.Step;
import org.accrun.runtime.execution.EntryPoint;
import org.jspecify.annotations.Nullable;

/** Gives compiled code a method for each call, and for each operation that it leaves to the interpreter. */
final class Callees {
    record Method(ClassDesc owner, MethodTypeDesc type) {
        void invoke(CodeBuilder code) {
            code.invokestatic(owner, GeneratedClasses.METHOD, type);
        }
    }

    final Interpreter interpreter;
    private final GeneratedClasses classes;
    private final NativeCalls natives;

    /** Empty for a function that was declined. */
    private final IdentityHashMap<Routine, Optional<Method>> compiled = new IdentityHashMap<>();

    Callees(Interpreter interpreter, GeneratedClasses classes) {
        this.interpreter = interpreter;
        this.classes = classes;
        natives = new NativeCalls(interpreter);
    }

    /** It asks the interpreter once for each thread. */
    Method finder(Operand.Symbol symbol) {
        Signature type = new Signature(Scalar.of(symbol.type()), List.of());
        return promise(
                "symbol",
                type,
                () -> Bridges.toInterpreter(
                        type, type.descriptor(), new Remembered(symbol.finder().get(), new ThreadLocal<>())));
    }

    private record Remembered(Fallback finder, ThreadLocal<@Nullable Long> known) implements Fallback {
        @Override
        public long run(Object stack, long stackPointer, Values values) {
            Long bits = known.get();
            if (bits == null) {
                bits = finder.run(stack, stackPointer, new Values(0));
                known.set(bits);
            }
            return bits;
        }
    }

    /** It takes the exception. */
    Method landing(Operation.Landing landing) {
        Signature type = new Signature(Scalar.POINTER, List.of());
        MethodTypeDesc descriptor = type.descriptor().insertParameterTypes(2, CD_Throwable);
        return new Method(
                classes.promise(
                        "landing",
                        () -> Bridges.toInterpreter(
                                type, descriptor, landing.fallback().get())),
                descriptor);
    }

    Method call(Operation.Call call, Step step) {
        Signature type = Signature.of(step);
        Supplier<Recipe> fallback = () ->
                Bridges.toInterpreter(type, type.descriptor(), call.fallback().get());
        if (call.indirect()) {
            return promise("indirect", type, () -> indirect(type, promise("fallback", type, fallback)));
        }
        return promise(call.declared(), type, () -> {
            Recipe direct = direct(
                    call.target().get(), type, Unit.isScalar(step), call.place().get());
            return direct == null ? fallback.get() : direct;
        });
    }

    private @Nullable Recipe direct(Target target, Signature type, boolean scalar, String place) {
        return switch (target) {
            case Target.Bitcode(Routine routine)
            when routine.variadic() -> scalar ? variadic(routine, type, place) : null;
            case Target.Bitcode _ ->
                compiled(target, type) instanceof Method method ? Bridges.toFunction(method, type, place) : null;
            case Target.Entry(EntryPoint entry) ->
                scalar ? Bridges.toEntryPoint(entry, interpreter, type, place) : null;
            case Target.Native function -> scalar ? natives.recipe(function, type, place) : null;
            case Target.Tracked tracked -> tracked(tracked, type);
            case Target.Unknown _ -> null;
        };
    }

    private @Nullable Recipe variadic(Routine routine, Signature type, String place) {
        int fixed = routine.parameters().size();
        List<Scalar> passed = new ArrayList<>(
                type.parameters().subList(0, Math.min(fixed, type.parameters().size())));
        passed.add(Scalar.POINTER);
        return compiled(routine) instanceof Method method
                        && method.type().equals(new Signature(type.result(), passed).descriptor())
                ? Bridges.toVariadic(method, type, fixed, place)
                : null;
    }

    /** The method of a function, if it can have one of that type. */
    private @Nullable Method compiled(Target target, Signature type) {
        return target instanceof Target.Bitcode(Routine routine)
                        && !routine.variadic()
                        && compiled(routine) instanceof Method method
                        && method.type().equals(type.descriptor())
                ? method
                : null;
    }

    @Nullable
    Method compiled(Routine routine) {
        synchronized (classes) {
            Optional<Method> known = compiled.get(routine);
            if (known == null) {
                known = compile(routine);
                compiled.put(routine, known);
            }
            return known.orElse(null);
        }
    }

    private Optional<Method> compile(Routine routine) {
        try {
            Signature type = Signature.of(routine);
            Unit unit = new Unit(routine, 0);
            Method method = promise(
                    routine.name(),
                    type,
                    () -> new Recipe(
                            type.descriptor(),
                            routine.place(),
                            null,
                            (code, owner) -> new UnitWriter(code, owner, unit, this).write()));
            classes.load(method.owner());
            HotMethods.log("function", routine, null);
            return Optional.of(method);
        } catch (Declined declined) {
            HotMethods.log("function", routine, declined);
            return Optional.empty();
        }
    }

    private @Nullable Recipe tracked(Target.Tracked tracked, Signature type) {
        Method operator = compiled(tracked.operator(), type);
        Signature noticed = new Signature(null, Collections.nCopies(tracked.allocates() ? 2 : 1, Scalar.I64));
        Recipe told = direct(tracked.notice(), noticed, true, "");
        return operator == null || told == null
                ? null
                : Bridges.tracked(type, tracked.allocates(), operator, promise("notice", noticed, () -> told));
    }

    private Recipe indirect(Signature type, Method otherwise) {
        Signature called = new Signature(
                type.result(), type.parameters().subList(1, type.parameters().size()));
        IndirectTargets targets =
                new IndirectTargets(address -> compiled(interpreter.at(address), called) instanceof Method method
                        ? classes.handle(method.owner(), called.methodType())
                        : null);
        return Bridges.indirect(type, called, targets, otherwise);
    }

    private Method promise(String hint, Signature type, Supplier<Recipe> recipe) {
        return new Method(classes.promise(hint, recipe), type.descriptor());
    }
}
