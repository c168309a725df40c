package org.accrun.language.calls;

import com.oracle.truffle.api.TruffleLanguage.Env;
import java.lang.invoke.MethodType;
import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.exports.CType;
import org.accrun.frontend.exports.ExportedFunction;
import org.accrun.language.sulong.HostFunction;
import org.accrun.language.sulong.HostProgram;
import org.jspecify.annotations.Nullable;

/** One function, with what its parameters take. */
final class Callee {
    private final ExportedFunction declaration;
    private final List<List<Class<?>>> accepted;
    private final @Nullable String obstacle;
    private volatile @Nullable HostFunction code;

    Callee(ExportedFunction declaration) {
        this.declaration = declaration;
        this.accepted =
                declaration.parameters().stream().map(JavaTypes::forParameter).toList();
        this.obstacle = JavaTypes.obstacle(declaration);
    }

    ExportedFunction declaration() {
        return declaration;
    }

    HostFunction code(HostProgram host) {
        HostFunction found = code;
        if (found == null) {
            found = host.function(declaration.symbol());
            code = found;
        }
        return found;
    }

    Position position() {
        return code instanceof HostFunction found ? found.position() : Position.UNKNOWN;
    }

    /** Whether the arguments need no conversion. */
    boolean takesExactly(Env env, Object[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            if (!takes(i, env.isHostObject(arguments[i]) ? env.asHostObject(arguments[i]) : arguments[i])) {
                return false;
            }
        }
        return true;
    }

    /** The arguments as {@link Calls#call} takes them. */
    Object[] convert(Env env, Object[] arguments) throws Refusal {
        if (obstacle != null) {
            throw new Refusal(declaration + " cannot be called: " + obstacle);
        }
        if (arguments.length != accepted.size()) {
            throw new Refusal(declaration + " takes " + accepted.size() + " arguments, not " + arguments.length);
        }
        Object[] converted = new Object[arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            CType type = declaration.parameters().get(i);
            try {
                converted[i] =
                        type.pointer() ? pointee(env, i, arguments[i]) : Scalars.toHost(type.kind(), arguments[i]);
            } catch (Refusal refusal) {
                throw new Refusal("argument " + (i + 1) + " of " + declaration.name() + ", '" + type + "': "
                        + refusal.getMessage());
            }
        }
        return converted;
    }

    private Pointee pointee(Env env, int index, Object argument) throws Refusal {
        Object object = env.isHostObject(argument) ? env.asHostObject(argument) : argument;
        if (object == null) {
            throw new Refusal("it is null; a null pointer is MemorySegment.NULL");
        }
        if (!takes(index, object)) {
            throw new Refusal("it takes " + JavaTypes.names(accepted.get(index)) + ", not "
                    + object.getClass().getSimpleName());
        }
        return Pointee.of(object, declaration.parameters().get(index));
    }

    private boolean takes(int index, @Nullable Object object) {
        for (Class<?> type : accepted.get(index)) {
            if ((type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type).isInstance(object)) {
                return true;
            }
        }
        return false;
    }
}
