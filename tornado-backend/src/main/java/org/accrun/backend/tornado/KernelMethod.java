package org.accrun.backend.tornado;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.emit.jvm.JvmEmitter;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** A kernel as the one static method that TornadoVM compiles. Each has a class loader of its own. */
final class KernelMethod extends ClassLoader {
    private static final String CLASS_NAME = "Region";

    /** TornadoVM writes every infinite constant as a float, so the method gets infinity as its last argument. */
    private static final Var INFINITY = new Var("infinity", Integer.MAX_VALUE / 2, Type.F64);

    private KernelMethod(ClassLoader sdk) {
        super(sdk);
    }

    /** The method's name becomes the kernel's, which must not be that of one of OpenCL's functions. */
    static String nameOf(Kernel kernel) {
        return "acc_" + kernel.name();
    }

    /** Empty if the kernel is too long for one method. */
    static Optional<byte[]> classFile(Kernel kernel, Roots roots) {
        Kernel named = new Kernel(
                nameOf(kernel),
                kernel.position(),
                Stream.concat(kernel.parameters().stream(), Stream.of(new Kernel.Parameter(INFINITY)))
                        .toList(),
                kernel.arrays(),
                kernel.groupSize(),
                Trees.rewriteExpressions(kernel.body(), expr -> finite(SignedDivisions.restate(expr))),
                kernel.functions());
        Map<String, byte[]> classes = JvmEmitter.emit(named, new TornadoMachine(named, roots), CLASS_NAME);
        ClassModel emitted = ClassFile.of().parse(Objects.requireNonNull(classes.get(CLASS_NAME)));
        if (emitted.methods().size() > 1) {
            return Optional.empty();
        }
        return Optional.of(ClassFile.of()
                .transformClass(emitted, ClassTransform.transformingMethodBodies(KernelMethod::useBuiltIns)));
    }

    static Method load(byte[] classFile, ClassLoader sdk) {
        return new KernelMethod(sdk)
                .defineClass(CLASS_NAME, classFile, 0, classFile.length)
                .getDeclaredMethods()[0];
    }

    private static Expr finite(Expr expr) {
        if (!(expr instanceof Expr.Const(Type type, long bits))
                || !type.isFloat()
                || !Double.isInfinite(Arithmetic.valueOf(type, bits))) {
            return expr;
        }
        Expr infinity = type == Type.F64 ? INFINITY : new Expr.Convert(ConvertOp.FLOAT_RESIZE, type, INFINITY);
        return Arithmetic.valueOf(type, bits) > 0 ? infinity : new Expr.Apply(MathFunction.FNEG, List.of(infinity));
    }

    /** TornadoVM turns its own {@code min} and {@code max} into OpenCL's {@code fmin} and {@code fmax}. */
    private static void useBuiltIns(CodeBuilder code, CodeElement element) {
        if (element instanceof InvokeInstruction call
                && (call.name().equalsString("fmin") || call.name().equalsString("fmax"))) {
            code.invokestatic(
                    TornadoMachine.TORNADO_MATH, call.name().stringValue().substring(1), call.typeSymbol());
        } else {
            code.with(element);
        }
    }
}
