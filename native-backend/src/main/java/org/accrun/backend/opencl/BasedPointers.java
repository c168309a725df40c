package org.accrun.backend.opencl;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Makes two parameters of each pointer: the start of an allocation, and an offset from it. OpenCL takes as an argument
 * only an address inside an allocation, and the pointer to a section such as {@code a[100:n]} lies outside its own.
 */
final class BasedPointers {
    /** What every allocation is aligned to at least: the size of OpenCL's largest type. */
    private static final int START_ALIGNMENT = 64;

    private BasedPointers() {}

    static Kernel split(Kernel kernel) {
        int nextId = firstFreeId(kernel);
        List<Kernel.Parameter> parameters = new ArrayList<>();
        List<Stmt> body = new ArrayList<>();
        // NVIDIA's compiler has been seen to take overlapping parameters to be apart. Such a kernel gives it nothing to
        // go by.
        boolean overlaps = kernel.parameters().stream()
                        .filter(parameter -> parameter.variable().type() == Type.PTR && !parameter.unaliased())
                        .count()
                > 1;
        for (Kernel.Parameter parameter : kernel.parameters()) {
            Var pointer = parameter.variable();
            if (pointer.type() != Type.PTR) {
                parameters.add(parameter);
                continue;
            }
            Var start = new Var(pointer.name() + "_start", nextId++, Type.PTR);
            Var offset = new Var(pointer.name() + "_offset", nextId++, Type.I64);
            parameters.add(new Kernel.Parameter(
                    start, START_ALIGNMENT, parameter.readOnly() && !overlaps, parameter.unaliased() && !overlaps));
            parameters.add(new Kernel.Parameter(offset));
            // The mask changes no value. It shows that the sum is as aligned as the pointer was.
            Expr mask = new Expr.Const(Type.I64, -Math.min(parameter.alignment(), START_ALIGNMENT));
            Expr past = new Expr.Binary(BinaryOp.AND, offset, mask);
            Expr sum = new Expr.Binary(BinaryOp.ADD, new Expr.Convert(ConvertOp.REINTERPRET, Type.I64, start), past);
            body.add(new Stmt.Assign(
                    pointer,
                    overlaps && !parameter.unaliased()
                            ? new Expr.Convert(ConvertOp.REINTERPRET, Type.PTR, sum)
                            : new Expr.Offset(start, past)));
        }
        body.addAll(kernel.body());
        return kernel.withParameters(parameters).withBody(body);
    }

    private static int firstFreeId(Kernel kernel) {
        Set<Var> variables = Trees.variables(kernel.body());
        kernel.parameters().forEach(parameter -> variables.add(parameter.variable()));
        kernel.arrays().forEach(array -> variables.add(array.pointer()));
        return variables.stream().mapToInt(Var::id).max().orElse(0) + 1;
    }
}
