package org.accrun.compiler.pass;

import java.util.List;
import java.util.Map;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Replaces a load from a fixed place in one of the program's constant tables by what the table holds there. */
public final class FoldTables {
    private FoldTables() {}

    /** {@code tables} gives the bytes, in hexadecimal, to which each pointer leads. */
    public static List<Stmt> run(List<Stmt> body, Map<Var, String> tables) {
        return Trees.rewriteExpressions(body, e -> switch (e) {
            case Expr.Load(Type type, Var root, Access _)
            when tables.get(root) instanceof String table -> entry(table, 0, type, e);
            case Expr.Load(Type type, Expr.Offset(Var root, Expr.Const offset), Access _)
            when tables.get(root) instanceof String table -> entry(table, offset.bits(), type, e);
            default -> e;
        });
    }

    private static Expr entry(String table, long offset, Type type, Expr load) {
        if (type.isPointer() || type == Type.F80 || offset < 0 || offset > table.length() / 2 - type.bytes()) {
            return load;
        }
        long bits = 0;
        for (int at = (int) offset + type.bytes() - 1; at >= offset; at--) {
            bits = bits << 8 | Integer.parseInt(table, 2 * at, 2 * at + 2, 16);
        }
        return Exprs.constant(type, bits);
    }
}
