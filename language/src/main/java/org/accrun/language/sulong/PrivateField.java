package org.accrun.language.sulong;

import java.lang.reflect.Field;

/** Reads what Sulong has no getter for. */
final class PrivateField {
    private PrivateField() {}

    static Object read(Class<?> owner, String name, Object instance) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(instance);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of Sulong is not the one that accrun was written for", e);
        }
    }
}
