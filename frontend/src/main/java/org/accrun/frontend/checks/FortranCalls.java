package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.Value;

/** What the functions of flang's library do with the memory that they are given. None keeps a pointer from the program's sight. */
final class FortranCalls {
    /** These write only into what they allocate, or into a result on the stack. */
    private static final Pattern READING = Pattern.compile(
            "_FortranA(io(Output|BeginExternal|Set|End).*|(Cpp)?(Sum|Product|DotProduct).*|M(ax|in)(val|loc).*|Findloc.*|Count.*|All(Dim)?|Any(Dim)?|Norm2.*|Size.*|[LU]bound.*|Is.*"
                    + "|Matmul(?!.*Direct).*|Pack|Spread|Reshape|Transpose|[CE]o?shift.*|Trim|Stop.*|Mod.*|PointerIs.*)");

    /** These read their second argument and write their first. */
    private static final Pattern COPYING = Pattern.compile(
            "_FortranA(Assign.*|(Allocatable|Pointer)AllocateSource|Copy(In|Out)Assign|ShallowCopy.*|InitializeClone)");

    /** These copy or print their second argument, a descriptor, with all its components. */
    private static final Pattern DEEP = Pattern.compile(
            "_FortranA(io(In|Out)putDerivedType|Pack|Unpack|Spread|Reshape|Transpose|[CE]o?shift.*|PushArrayConstructorValue|PushValue)");

    /** These change a descriptor, and leave its data alone. */
    private static final Pattern SHALLOW =
            Pattern.compile("_FortranA(Pointer(Associate|Nullify|Set).*|Allocatable(Set|Init).*|MoveAlloc)");

    /** These follow tables of addresses. */
    private static final Pattern UNCHECKED =
            Pattern.compile("_FortranA(io(In|Out)putNamelist|(Cpp)?Reduce.*|PushArrayConstructorSimpleScalar)");

    private FortranCalls() {}

    static boolean isOwn(String function) {
        return function.startsWith("_FortranA");
    }

    static List<Effect> effects(String function, List<Value> arguments) {
        if (UNCHECKED.matcher(function).matches()) {
            return List.of(new Effect.Unchecked(true));
        } else if (SHALLOW.matcher(function).matches()) {
            return LibraryCalls.touching(arguments, Effect.WRITE);
        }
        boolean copies = COPYING.matcher(function).matches();
        boolean reads = READING.matcher(function).matches();
        boolean deep = copies || DEEP.matcher(function).matches();
        List<Effect> effects = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            if (LibraryCalls.isPointer(arguments.get(i)) && !(arguments.get(i) instanceof Value.Zero)) {
                boolean read = reads || (copies && i > 0 && !function.contains("CopyOut"));
                effects.add(
                        new Effect.TouchDescribed(arguments.get(i), read ? Effect.READ : Effect.WRITE, deep && i == 1));
            }
        }
        return effects;
    }
}
