package org.accrun.frontend.checks;

import org.accrun.frontend.llvm.Metadata;

/** What the declared type of a parameter tells of the memory that a function can reach through it. */
final class ParameterTypes {
    /** An address may be kept in any integer that is wide enough, and any object may be passed as its bytes. */
    private final boolean disguises;

    private ParameterTypes(boolean disguises) {
        this.disguises = disguises;
    }

    /** Whether what the parameter points to leads on to further memory or to code. The C library has no {@code disguises}. */
    static boolean leadsToPointers(Metadata type, boolean disguises) {
        return new ParameterTypes(disguises).leadsOn(type, false);
    }

    /** With {@code behind}, it is the memory that holds a value of the type that is meant. */
    private boolean leadsOn(Metadata type, boolean behind) {
        String tag = type.text("tag");
        if (!type.exists() || type.is("DISubroutineType")) {
            return behind;
        } else if (type.is("DIBasicType")) {
            return disguises
                    && behind
                    && type.number("size") >= Long.SIZE
                    && type.text("encoding").endsWith("signed");
        } else if (tag.endsWith("pointer_type") || tag.endsWith("reference_type")) {
            Metadata target = type.node("baseType");
            return behind || (disguises && isBytes(target)) || leadsOn(target, true);
        } else if (type.is("DICompositeType") && !tag.equals("DW_TAG_array_type")) {
            // The program can store nothing in a C struct whose members it does not know.
            return type.text("flags").contains("DIFlagFwdDecl")
                    ? !type.text("identifier").isEmpty()
                    : type.node("elements").nodes().stream()
                            .anyMatch(member -> member.is("DIDerivedType") && leadsOn(member, true));
        }
        return leadsOn(type.node("baseType"), behind);
    }

    /** A {@code const char *} is a string. */
    private static boolean isBytes(Metadata type) {
        Metadata inner = type.node("baseType");
        if (!type.exists() || type.is("DIBasicType")) {
            return type.text("encoding").endsWith("signed_char");
        }
        return !(type.text("tag").endsWith("const_type") && inner.text("name").equals("char")) && isBytes(inner);
    }
}
