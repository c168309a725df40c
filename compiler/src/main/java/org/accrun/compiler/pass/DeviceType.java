package org.accrun.compiler.pass;

import java.util.List;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;

/** Answers the question of which device the code runs on. */
public final class DeviceType {
    private DeviceType() {}

    public static List<Stmt> answer(List<Stmt> body, Expr type) {
        return Trees.rewriteExpressions(
                body, e -> e instanceof Expr.Query q && q.question() == Expr.Question.DEVICE_TYPE ? type : e);
    }
}
