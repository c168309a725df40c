package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import org.jspecify.annotations.Nullable;

/** What crosses between bytecode and the interpreter: the bits of each value as it is {@linkplain ValueType#passed passed}. */
public final class Values {
    static final ClassDesc CLASS = ClassDesc.of(Values.class.getName());

    public final long[] bits;

    /** The exception that a landing pad takes, or the last one that a loop caught. */
    public @Nullable Throwable exception;

    /** Where a loop has left it, which moves it if it makes a variable-length array. */
    public long stackPointer;

    public Values(int count) {
        bits = new long[count];
    }

    /** Follows the object, and leaves the array and the index. */
    static CodeBuilder element(CodeBuilder code, int index) {
        return code.getfield(CLASS, "bits", CD_long.arrayType()).loadConstant(index);
    }
}
