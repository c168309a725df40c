package org.accrun.language.sulong;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Reads and writes what Sulong has no method for. */
public final class PrivateField {
    private PrivateField() {}

    public static Object read(Class<?> owner, String name, @Nullable Object instance) {
        try {
            return field(owner, name).get(instance);
        } catch (ReflectiveOperationException e) {
            throw otherVersion(e);
        }
    }

    public static void write(Class<?> owner, String name, Object instance, Object value) {
        try {
            field(owner, name).set(instance, value);
        } catch (ReflectiveOperationException e) {
            throw otherVersion(e);
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static LinkageError otherVersion(ReflectiveOperationException cause) {
        return new LinkageError("this version of Sulong is not the one that accrun was written for", cause);
    }
}
