package org.accrun.compiler.pass;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * An integer or an address as a constant plus a sum of products. What it cannot take apart is a factor as it stands.
 *
 * @param terms the coefficient of each product, which gives the power of each of its factors
 */
public record Polynomial(Map<Map<Expr, Integer>, Long> terms, long constant) {
    private static final int MOST_TERMS = 32;

    public static Polynomial of(long constant) {
        return new Polynomial(Map.of(), constant);
    }

    /** The signed value of an integer. */
    public static Polynomial exact(Expr value) {
        return of(value, true);
    }

    /**
     * An address, but for a multiple of 2³². That sees through counters that might wrap around. Two addresses in one
     * object that agree so are taken to be equal: only a subscript that does wrap around, and 4 GiB of data, could tell.
     */
    public static Polynomial ofAddress(Expr address) {
        return of(address, false);
    }

    private static Polynomial of(Expr expr, boolean exact) {
        return switch (expr) {
            case Expr.Const e -> of(e.bits());
            case Expr.Offset e -> of(e.pointer(), exact).plus(of(e.bytes(), exact), 1);
            case Expr.Convert e
            when isWord(e.type()) && isWord(e.value().type()) && (!exact || e.op() == ConvertOp.SIGN_EXTEND) ->
                of(e.value(), exact);
            case Expr.Binary e
            when isWord(e.type()) && (!exact || e.noSignedWrap() || e.type() == Type.I64) -> operator(e, exact);
            default -> factor(expr);
        };
    }

    private static boolean isWord(Type type) {
        return type == Type.I32 || type == Type.I64;
    }

    private static Polynomial factor(Expr expr) {
        return new Polynomial(Map.of(Map.of(expr, 1), 1L), 0);
    }

    private static Polynomial operator(Expr.Binary e, boolean exact) {
        long small = e.right() instanceof Expr.Const c && c.bits() >= 0 && c.bits() < 31 ? c.bits() : -1;
        Polynomial result =
                switch (e.op()) {
                    case ADD -> of(e.left(), exact).plus(of(e.right(), exact), 1);
                    case SUB -> of(e.left(), exact).minus(of(e.right(), exact));
                    case MUL -> of(e.left(), exact).times(of(e.right(), exact));
                    case SHL -> small < 0 ? factor(e) : of(e.left(), exact).times(of(1L << small));
                    default -> factor(e);
                };
        return result.terms.size() > MOST_TERMS ? factor(e) : result;
    }

    /** This plus a multiple of another. */
    public Polynomial plus(Polynomial other, long times) {
        Map<Map<Expr, Integer>, Long> sum = new LinkedHashMap<>(terms);
        other.terms.forEach((product, coefficient) -> sum.merge(product, coefficient * times, Long::sum));
        sum.values().removeIf(coefficient -> coefficient == 0);
        return new Polynomial(sum, constant + other.constant * times);
    }

    public Polynomial minus(Polynomial other) {
        return plus(other, -1);
    }

    private Polynomial times(Polynomial other) {
        Map<Map<Expr, Integer>, Long> mixed = new LinkedHashMap<>();
        terms.forEach((own, first) -> other.terms.forEach((theirs, second) -> {
            Map<Expr, Integer> product = new HashMap<>(own);
            theirs.forEach((factor, power) -> product.merge(factor, power, Integer::sum));
            mixed.merge(product, first * second, Long::sum);
        }));
        return new Polynomial(mixed, 0)
                .plus(new Polynomial(terms, 0), other.constant)
                .plus(other, constant);
    }

    public boolean isConstant() {
        return terms.isEmpty();
    }

    /** The coefficient of the variable by itself. */
    public long coefficient(Var variable) {
        return terms.getOrDefault(Map.<Expr, Integer>of(variable, 1), 0L);
    }

    public boolean reads(Set<Var> variables) {
        return terms.keySet().stream()
                .flatMap(product -> product.keySet().stream())
                .anyMatch(factor -> Exprs.reads(factor, variables));
    }

    /** How many times the terms of another, which has some, make up this one's; 0 if no whole number does. */
    public long ratio(Polynomial other) {
        Map.Entry<Map<Expr, Integer>, Long> any =
                other.terms.entrySet().iterator().next();
        long times = terms.getOrDefault(any.getKey(), 0L) / any.getValue();
        return plus(other, -times).isConstant() ? times : 0;
    }

    /** Whether this address lies a multiple of so many bytes past the pointer, once its constant is left out. */
    public boolean stepsBy(int bytes, Var pointer) {
        return coefficient(pointer) == 1
                && minus(factor(pointer)).terms.values().stream().allMatch(coefficient -> coefficient % bytes == 0);
    }
}
