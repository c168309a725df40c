package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.accrun.language.bytecode.GeneratedClasses.Recipe;
import org.accrun.runtime.memory.Libc;
import org.jspecify.annotations.Nullable;

/**
 * Calls the C library through the distribution's {@code calls.c}, at a tenth of the cost of Sulong's libffi. Only libffi can
 * carry an exception out of a callback, so this is for functions that call nothing back.
 */
@SuppressWarnings("restricted")
final class NativeCalls {
    private static final int INTEGERS = 10;
    private static final int REALS = 8;
    private static final ClassDesc LINK = ClassDesc.of(Link.class.getName());

    /** Those that take a pointer. One that takes none cannot be given a callback. */
    private static final Pattern WITH_POINTERS =
            Pattern.compile("(__isoc\\d+_)?(\\w*printf|\\w*scanf|(str|mem|wcs|wmem|ato)\\w+"
                    + "|f?(get|put)[cs](_unlocked)?|ungetc|getline|getdelim|f(read|write|eof|error|seeko?|tello?)"
                    + "|[ejn]rand48|\\w+48_r|(frexp|sincos|remquo)f?|fflush|uselocale|localeconv|mb\\w+|wc(rtomb|tob)|(is|to)\\w+_l"
                    + "|pthread_(mutex|spin|rwlock)_\\w*lock|pthread_cond_(signal|broadcast))");

    private final Interpreter interpreter;

    NativeCalls(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    /** Linked at its first use. */
    private static final class Trampoline {
        static final @Nullable MethodHandle CALL = link();

        private static @Nullable MethodHandle link() {
            String library = System.getProperty("accrun.faultHandler");
            // Windows does not place integers and reals independently.
            if (library == null || Libc.standIn().isPresent()) {
                return null;
            }
            List<MemoryLayout> parameters = new ArrayList<>(Collections.nCopies(INTEGERS + 3, ValueLayout.JAVA_LONG));
            parameters.addAll(Collections.nCopies(REALS, ValueLayout.JAVA_DOUBLE));
            return Linker.nativeLinker()
                    .downcallHandle(
                            SymbolLookup.libraryLookup(Path.of(library), Arena.global())
                                    .findOrThrow("accrun_call"),
                            FunctionDescriptor.of(ValueLayout.JAVA_LONG, parameters.toArray(MemoryLayout[]::new)));
        }
    }

    /** Its fields are constants to HotSpot, because it is a record. */
    public record Link(@Nullable MethodHandle call, Interpreter interpreter) {
        public long errno() {
            return interpreter.errno();
        }
    }

    /** Gives null where the call is left to Sulong. */
    @Nullable
    Recipe recipe(Target.Native callee, Signature type, String place) {
        String name = callee.name();
        Link link = new Link(Trampoline.CALL, interpreter);
        if (name.equals("__errno_location") && type.result() == Scalar.POINTER) {
            return new Recipe(
                    type.descriptor(),
                    place,
                    link,
                    (code, owner) -> pushErrno(code, owner).lreturn());
        }
        long address = callee.address();
        boolean ofCLibrary = Linker.nativeLinker()
                .defaultLookup()
                .find(name)
                .filter(function -> function.address() == address)
                .isPresent();
        long reals = type.parameters().stream().filter(Scalar::isReal).count();
        if (link.call() == null
                || !ofCLibrary
                || reals > REALS
                || type.parameters().size() - reals > INTEGERS
                || (type.parameters().contains(Scalar.POINTER)
                        && !WITH_POINTERS.matcher(name).matches())) {
            return null;
        }
        MethodTypeDesc trampoline = link.call().type().describeConstable().orElseThrow();
        return new Recipe(type.descriptor(), place, link, (code, owner) -> {
            GeneratedClasses.pushConstant(code, owner, LINK);
            code.invokevirtual(LINK, "call", MethodTypeDesc.of(CD_MethodHandle));
            pushArguments(code, type, false);
            pushErrno(code.loadConstant(address), owner);
            code.loadConstant(type.result() != null && type.result().isReal() ? 1L : 0L);
            pushArguments(code, type, true);
            code.invokevirtual(CD_MethodHandle, "invokeExact", trampoline);
            type.giveBackBits(code);
        });
    }

    private static CodeBuilder pushErrno(CodeBuilder code, ClassDesc owner) {
        GeneratedClasses.pushConstant(code, owner, LINK);
        return code.invokevirtual(LINK, "errno", MethodTypeDesc.of(CD_long));
    }

    /** A {@code float} travels in the low half of a {@code double}'s register. */
    private static void pushArguments(CodeBuilder code, Signature type, boolean reals) {
        int left = reals ? REALS : INTEGERS;
        for (int i = 0; i < type.parameters().size(); i++) {
            if (type.parameters().get(i).isReal() == reals) {
                Scalar parameter = type.push(code, i);
                if (parameter == Scalar.F32) {
                    parameter.toBits(code);
                    Scalar.F64.fromBits(code.loadConstant(0xffffffffL).land());
                } else if (parameter.kind() == TypeKind.INT) {
                    code.i2l();
                }
                left--;
            }
        }
        for (; left > 0; left--) {
            code.loadConstant(reals ? (ConstantDesc) 0.0 : (ConstantDesc) 0L);
        }
    }
}
