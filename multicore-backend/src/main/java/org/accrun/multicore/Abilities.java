package org.accrun.multicore;

import java.lang.module.ModuleFinder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * What kernels may use of the JVM. Both abilities need {@code --add-exports java.base/jdk.internal.module=ALL-UNNAMED}.
 * Adding the vector module on the command line instead would print a warning and disable the start-up cache.
 *
 * @param uncheckedMemory memory is reached through the JDK's own Unsafe, not through a segment with bounds
 * @param vectorBytes the size of the processor's vectors, or 0 if loops stay scalar
 * @param warmUpWork how many operations a kernel's marked loops run before they use vectors, which cost a few tenths of a
 *     second to compile and crawl until then
 */
record Abilities(boolean uncheckedMemory, int vectorBytes, long warmUpWork) {
    static final Abilities PLAIN = new Abilities(false, 0, 0);

    private static final String MODULES = "jdk.internal.module.Modules";
    private static final String VECTOR_MODULE = "jdk.incubator.vector";

    static Abilities ofThisJvm() {
        if (!Object.class.getModule().isExported("jdk.internal.module", Abilities.class.getModule())) {
            return PLAIN;
        }
        for (String name : List.of("jdk.internal.misc", "jdk.internal.vm.vector")) {
            call(MODULES, "addExportsToAllUnnamed", Object.class.getModule(), name);
        }
        int lanes = (Integer) call("jdk.internal.vm.vector.VectorSupport", "getMaxLaneCount", int.class);
        return new Abilities(
                true,
                lanes >= 4 && ModuleFinder.ofSystem().find(VECTOR_MODULE).isPresent() ? 4 * lanes : 0,
                Long.getLong("accrun.vectorWarmUp", 1L << 31));
    }

    /** Returns the loader of the Vector API, after adding its module to the JVM if need be. */
    static ClassLoader loadVectorApi() {
        return Objects.requireNonNullElse(
                ((Module) call(MODULES, "loadModule", VECTOR_MODULE)).getClassLoader(),
                ClassLoader.getPlatformClassLoader());
    }

    private static Object call(String owner, String method, Object... arguments) {
        try {
            Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
            return Class.forName(owner).getMethod(method, types).invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM has no " + owner + "." + method, e);
        }
    }
}
