package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Follows the integers and pointer offsets of a body as linear forms, given the values that it is launched with. The
 * form of a value is the value itself, read as signed; where it might wrap, a new unknown takes its place.
 */
final class IntegerValues {
    /** Forms that are not negative when a condition is true, and when it is false. */
    record Condition(List<Linear> ifTrue, List<Linear> ifFalse) {
        static final Condition UNKNOWN = new Condition(List.of(), List.of());

        static Condition of(boolean value) {
            List<Linear> impossible = List.of(Linear.of(-1));
            return value ? new Condition(List.of(), impossible) : new Condition(impossible, List.of());
        }

        Condition negated() {
            return new Condition(/* ifTrue= */ ifFalse, /* ifFalse= */ ifTrue);
        }
    }

    private record Division(Linear dividend, long divisor) {}

    private final Map<Var, Linear> numbers = new HashMap<>();
    private final Map<Var, Condition> conditions = new HashMap<>();
    private final Map<Division, Linear> quotients = new HashMap<>();
    private final Drift drift;
    private int unknowns;

    /** The innermost loop around the point that is being evaluated. */
    @Nullable
    LoopScope scope;

    /** Forms that the branches around that point show not to be negative. */
    List<Linear> guards = List.of();

    IntegerValues(Drift drift) {
        this.drift = drift;
        this.unknowns = drift.rank();
        numbers.putAll(drift.inputs());
    }

    void set(Var variable, long bits) {
        if (variable.type() == Type.BOOL) {
            conditions.put(variable, Condition.of(bits != 0));
        } else {
            numbers.put(variable, Linear.of(bits));
        }
    }

    void assign(Var variable, Expr value) {
        if (variable.type() == Type.BOOL) {
            conditions.put(variable, condition(value));
        } else if (!variable.type().isFloat()) {
            numbers.put(variable, number(value));
        }
    }

    void forget(Var variable) {
        conditions.remove(variable);
        if (!variable.type().isFloat()) {
            numbers.put(variable, unknown(Interval.of(variable.type())));
        }
    }

    /** Enters a counted loop whose bounds are set. */
    void enter(LoopScope loop, Var variable) {
        Unknown index = new Unknown(
                unknowns++,
                loop,
                true,
                new Interval(range(loop.from).low(), range(loop.to).high() - 1),
                new ArrayList<>());
        index.facts().add(Linear.of(index).minus(loop.from));
        index.facts().add(loop.to.plus(-1).minus(Linear.of(index)));
        loop.index = index;
        numbers.put(variable, Linear.of(index));
    }

    private Linear unknown(Interval range) {
        return Linear.of(new Unknown(unknowns++, scope, false, range, new ArrayList<>()));
    }

    Linear number(Expr expr) {
        try {
            Linear value = evaluate(expr);
            return value != null ? value : unknown(Interval.of(expr.type()));
        } catch (ArithmeticException overflow) {
            return unknown(Interval.of(expr.type()));
        }
    }

    private @Nullable Linear evaluate(Expr expr) {
        return switch (expr) {
            case Var v -> numbers.get(v);
            case Expr.Const c -> Linear.of(c.bits());
            case Expr.Offset o -> number(o.pointer()).plus(number(o.bytes()));
            case Expr.Binary b
            when b.type().isInteger() && b.type() != Type.BOOL -> operator(b, number(b.left()), number(b.right()));
            case Expr.Convert c when c.value().type().isInteger() && c.type().isInteger() -> conversion(c);
            case Expr.Select s -> selection(s);
            default -> null;
        };
    }

    private @Nullable Linear operator(Expr.Binary e, Linear a, Linear b) {
        if (a.isConstant() && b.isConstant()) {
            return Linear.of(Arithmetic.binary(e.op(), e.type(), a.constant(), b.constant()));
        }
        if (e.op() != BinaryOp.ADD && e.op() != BinaryOp.SUB && !b.isConstant()) {
            drift.noteFactor(drift.moves(b) && !(e.op() == BinaryOp.MUL && a.isConstant()) ? b : a);
        }
        long constant = b.isConstant() ? b.constant() : -1;
        boolean shifts = constant >= 0 && constant < e.type().bits() - 1;
        return switch (e.op()) {
            case ADD -> unwrapped(a.plus(b), e);
            case SUB -> unwrapped(a.minus(b), e);
            case MUL ->
                unwrapped(
                        b.isConstant()
                                ? a.times(constant)
                                : a.isConstant() ? b.times(a.constant()) : unknown(range(a).times(range(b))),
                        e);
            case SHL -> shifts ? unwrapped(a.times(1L << constant), e) : null;
            case SDIV, UDIV -> constant > 0 && isNatural(a) ? quotient(a, constant) : null;
            case ASHR -> shifts ? quotient(a, 1L << constant) : null;
            case LSHR ->
                !shifts
                        ? null
                        : isNatural(a)
                                ? quotient(a, 1L << constant)
                                : constant > 0
                                        ? unknown(new Interval(
                                                0, Math.scalb(1.0, e.type().bits() - (int) constant) - 1))
                                        : a;
            case SREM, UREM ->
                constant <= 0
                        ? null
                        : isNatural(a)
                                ? remainder(a, constant)
                                : unknown(new Interval(e.op() == BinaryOp.UREM ? 0 : 1 - constant, constant - 1));
            case AND ->
                constant < 0
                        ? null
                        : Long.bitCount(constant + 1) == 1
                                ? remainder(a, constant + 1)
                                : unknown(new Interval(0, constant));
            case OR -> constant >= 0 && isMultiple(a, Long.highestOneBit(constant) * 2) ? a.plus(constant) : null;
            case SMIN, SMAX -> extremum(a, b, e.op() == BinaryOp.SMAX);
            case UMIN, UMAX -> isNatural(a) && isNatural(b) ? extremum(a, b, e.op() == BinaryOp.UMAX) : null;
            default -> null;
        };
    }

    private static boolean isMultiple(Linear form, long of) {
        return of > 0
                && form.constant() % of == 0
                && form.terms().values().stream().allMatch(coefficient -> coefficient % of == 0);
    }

    private @Nullable Linear unwrapped(Linear value, Expr.Binary e) {
        return e.noSignedWrap() || range(value).within(Interval.of(e.type())) ? value : null;
    }

    private boolean isNatural(Linear value) {
        return range(value).low() >= 0;
    }

    /** Rounded down. */
    private Linear quotient(Linear dividend, long divisor) {
        Interval range = range(dividend);
        Linear known = quotients.get(new Division(dividend, divisor));
        if (known != null
                && guards.isEmpty()
                && Objects.equals(known.terms().firstKey().scope(), scope)) {
            return known;
        }
        Linear quotient = unknown(new Interval(Math.floor(range.low() / divisor), Math.floor(range.high() / divisor)));
        Linear rest = dividend.plus(quotient, -divisor);
        quotient.terms()
                .firstKey()
                .facts()
                .addAll(List.of(rest, Linear.of(divisor - 1).minus(rest)));
        if (guards.isEmpty()) {
            quotients.put(new Division(dividend, divisor), quotient);
        }
        return quotient;
    }

    private Linear remainder(Linear dividend, long divisor) {
        Linear exact = dividend.plus(quotient(dividend, divisor), -divisor);
        Linear remainder = unknown(new Interval(
                0, isNatural(dividend) ? Math.min(divisor - 1.0, range(dividend).high()) : divisor - 1.0));
        remainder.terms().firstKey().facts().addAll(List.of(remainder.minus(exact), exact.minus(remainder)));
        return remainder;
    }

    private Linear extremum(Linear a, Linear b, boolean greater) {
        if (isNatural(a.minus(b)) || isNatural(b.minus(a))) {
            return isNatural(a.minus(b)) == greater ? a : b;
        }
        Interval first = range(a);
        Interval second = range(b);
        Linear result = unknown(
                greater
                        ? new Interval(Math.max(first.low(), second.low()), Math.max(first.high(), second.high()))
                        : new Interval(Math.min(first.low(), second.low()), Math.min(first.high(), second.high())));
        result.terms()
                .firstKey()
                .facts()
                .addAll(List.of(
                        result.minus(a).times(greater ? 1 : -1), result.minus(b).times(greater ? 1 : -1)));
        return result;
    }

    private @Nullable Linear conversion(Expr.Convert e) {
        Type from = e.value().type();
        if (from == Type.BOOL) {
            return e.op() == ConvertOp.ZERO_EXTEND
                    ? selection(new Expr.Select(e.value(), Exprs.i32(1), Exprs.i32(0)))
                    : null;
        }
        Linear value = number(e.value());
        if (value.isConstant()) {
            return Linear.of(Arithmetic.convert(e.op(), from, e.type(), value.constant()));
        }
        if (e.op() == ConvertOp.ZERO_EXTEND && !isNatural(value)) {
            return unknown(new Interval(0, Math.scalb(1.0, from.bits()) - 1));
        }
        return e.op() != ConvertOp.TRUNCATE || range(value).within(Interval.of(e.type())) ? value : null;
    }

    private Linear selection(Expr.Select e) {
        Condition condition = condition(e.condition());
        if (!isPossible(condition.ifTrue()) || !isPossible(condition.ifFalse())) {
            return number(isPossible(condition.ifTrue()) ? e.ifTrue() : e.ifFalse());
        }
        return unknown(rangeGiven(condition.ifTrue(), e.ifTrue()).join(rangeGiven(condition.ifFalse(), e.ifFalse())));
    }

    private Interval rangeGiven(List<Linear> facts, Expr expr) {
        List<Linear> outer = guards;
        assume(facts);
        Interval range = range(number(expr));
        guards = outer;
        return range;
    }

    void assume(List<Linear> facts) {
        // Only the nearest guards are kept, so that a long run of them costs no more than its length.
        List<Linear> all = Stream.concat(guards.stream(), facts.stream()).toList();
        guards = all.subList(Math.max(0, all.size() - 16), all.size());
    }

    boolean isPossible(List<Linear> facts) {
        return facts.stream().allMatch(fact -> range(fact).high() >= 0);
    }

    Condition condition(Expr expr) {
        try {
            return switch (expr) {
                case Var v -> conditions.getOrDefault(v, Condition.UNKNOWN);
                case Expr.Const c -> Condition.of(c.bits() != 0);
                case Expr.Binary b when b.op() == BinaryOp.AND -> both(condition(b.left()), condition(b.right()));
                case Expr.Binary b
                when b.op() == BinaryOp.OR ->
                    both(condition(b.left()).negated(), condition(b.right()).negated())
                            .negated();
                case Expr.Binary b
                when b.op() == BinaryOp.XOR && b.right().equals(Exprs.TRUE) ->
                    condition(b.left()).negated();
                case Expr.Compare c
                when c.left().type().isInteger() && c.left().type() != Type.BOOL ->
                    comparison(c, number(c.left()), number(c.right()));
                default -> Condition.UNKNOWN;
            };
        } catch (ArithmeticException overflow) {
            return Condition.UNKNOWN;
        }
    }

    private Condition both(Condition a, Condition b) {
        List<Linear> ifFalse =
                !isPossible(a.ifFalse()) ? b.ifFalse() : !isPossible(b.ifFalse()) ? a.ifFalse() : List.of();
        return new Condition(
                Stream.concat(a.ifTrue().stream(), b.ifTrue().stream())
                        .limit(16)
                        .toList(),
                ifFalse);
    }

    private Condition comparison(Expr.Compare e, Linear a, Linear b) {
        if (a.isConstant() && b.isConstant()) {
            return Condition.of(Arithmetic.compare(e.op(), e.left().type(), a.constant(), b.constant()));
        }
        Linear excess = a.minus(b);
        if (drift.isInvariant(a) && drift.isInvariant(b)) {
            List.of(a, b, excess, excess.plus(-1)).forEach(drift::keepSign);
            return comparison(e, Linear.of(a.constant()), Linear.of(b.constant()));
        }
        boolean natural = isNatural(a) && isNatural(b);
        return switch (e.op()) {
            case EQ -> equality(excess);
            case NE -> equality(excess).negated();
            case SGE -> atLeastZero(excess);
            case SGT -> atLeastZero(excess.plus(-1));
            case SLT -> atLeastZero(excess).negated();
            case SLE -> atLeastZero(excess.plus(-1)).negated();
            case UGE -> natural ? atLeastZero(excess) : Condition.UNKNOWN;
            case UGT -> natural ? atLeastZero(excess.plus(-1)) : Condition.UNKNOWN;
            case ULT -> natural ? atLeastZero(excess).negated() : Condition.UNKNOWN;
            case ULE -> natural ? atLeastZero(excess.plus(-1)).negated() : Condition.UNKNOWN;
            default -> Condition.UNKNOWN;
        };
    }

    private static Condition atLeastZero(Linear form) {
        return new Condition(List.of(form), List.of(Linear.of(-1).minus(form)));
    }

    private Condition equality(Linear excess) {
        Linear lack = excess.times(-1);
        return new Condition(
                List.of(excess, lack),
                isNatural(excess) ? List.of(excess.plus(-1)) : isNatural(lack) ? List.of(lack.plus(-1)) : List.of());
    }

    /** What the form can be at this point. */
    Interval range(Linear form) {
        if (form.isConstant()) {
            return new Interval((double) form.constant(), (double) form.constant());
        }
        Interval range = termwise(form);
        try {
            Linear least = extreme(form, false);
            Linear greatest = extreme(form, true);
            range = range.meet(
                    new Interval(termwise(least).low(), termwise(greatest).high()));
            for (Linear fact : drift.facts()) {
                range = range.meet(new Interval(
                        termwise(least.minus(fact)).low(),
                        termwise(greatest.plus(fact)).high()));
            }
            for (Linear guard : guards) {
                range = range.meet(new Interval(
                        termwise(form.minus(guard)).low(),
                        termwise(form.plus(guard)).high()));
            }
        } catch (ArithmeticException overflow) {
            return range;
        }
        return range;
    }

    /** The form with each index at the bound that makes it greatest or least, innermost first. */
    private static Linear extreme(Linear form, boolean greatest) {
        for (Unknown unknown : form.terms().descendingKeySet()) {
            if (unknown.isIndex() && unknown.scope() instanceof LoopScope loop) {
                long coefficient = form.coefficient(unknown);
                Linear bound = coefficient > 0 == greatest ? loop.to.plus(-1) : loop.from;
                return extreme(form.plus(Linear.of(unknown), -coefficient).plus(bound, coefficient), greatest);
            }
        }
        return form;
    }

    private Interval termwise(Linear form) {
        double low = (double) form.constant();
        double high = low;
        for (Map.Entry<Unknown, Long> term : form.terms().entrySet()) {
            double coefficient = (double) term.getValue();
            Interval part = guarded(term.getKey()).times(new Interval(coefficient, coefficient));
            low += part.low();
            high += part.high();
        }
        return new Interval(low, high);
    }

    private Interval guarded(Unknown unknown) {
        Interval range = unknown.range();
        for (Linear guard : guards) {
            if (guard.terms().size() == 1 && guard.coefficient(unknown) != 0) {
                double limit = -(double) guard.constant() / guard.coefficient(unknown);
                range = range.meet(
                        guard.coefficient(unknown) > 0
                                ? new Interval(Math.ceil(limit), range.high())
                                : new Interval(range.low(), Math.floor(limit)));
            }
        }
        return range;
    }
}
