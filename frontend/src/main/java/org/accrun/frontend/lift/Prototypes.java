package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.accrun.frontend.exports.CType;
import org.accrun.frontend.exports.CType.Kind;
import org.accrun.frontend.exports.ExportedFunction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Metadata;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Parameter;
import org.accrun.frontend.llvm.Value;

/** Reads the prototypes of a module's functions from debug information, or else from the IR's types. */
public final class Prototypes {

    private Prototypes() {}

    /**
     * The functions with external linkage, other than members of classes. Inline functions and implicit instances of templates are left
     * out, since the optimiser drops them.
     */
    public static List<ExportedFunction> exportedBy(LlvmModule module) {
        return module.functions().stream()
                .filter(function -> function.isDefined()
                        && !function.isLocal()
                        && !function.keywords().hasAny("linkonce", "linkonce_odr", "available_externally", "hidden")
                        && !function.name().startsWith("@__accrun")
                        && !function.subprogram().node("scope").is("DICompositeType"))
                .map(Prototypes::of)
                .toList();
    }

    private static ExportedFunction of(LlvmFunction function) {
        String symbol = Names.plain(function.name());
        LlvmFunction.Signature signature = function.signature();
        Metadata subprogram = function.subprogram();
        List<Metadata> written = subprogram.node("type").node("types").nodes();
        List<CType> types = new ArrayList<>();
        if (written.isEmpty()) {
            types.add(passed(signature.result(), false));
            signature.parameters().forEach(p -> types.add(passed(p.value().type(), p.copiedBytes() > 0)));
        } else {
            written.subList(0, written.size() - (signature.variadic() ? 1 : 0))
                    .forEach(type -> types.add(declared(type)));
        }
        if (types.size() == signature.types().size()) {
            for (int i = 0; i < types.size(); i++) {
                types.set(i, confirmed(types.get(i), signature.types().get(i)));
            }
            for (int i = 1; i < types.size(); i++) {
                types.set(i, named(types.get(i), signature.parameters().get(i - 1)));
            }
        }
        if (signature.variadic()) {
            types.add(new CType(Kind.OTHER, false, false, "..."));
        }
        return new ExportedFunction(
                symbol,
                qualifiedName(subprogram).orElseGet(() -> SourceNames.of(symbol)),
                types.getFirst(),
                List.copyOf(types.subList(1, types.size())));
    }

    /** Nothing for a function with C's linkage, which goes by its symbol in whichever namespace it stands. */
    private static Optional<String> qualifiedName(Metadata subprogram) {
        if (subprogram.text("linkageName").isEmpty()) {
            return Optional.empty();
        }
        String name = subprogram.text("name");
        for (Metadata scope = subprogram.node("scope"); scope.is("DINamespace"); scope = scope.node("scope")) {
            name = scope.text("name") + "::" + name;
        }
        return Optional.of(name);
    }

    private static CType declared(Metadata written) {
        SourceType type = new SourceType(written);
        if (!type.isPointer()) {
            return new CType(isComplex(type) ? Kind.OTHER : kind(type), false, false, type.toString());
        }
        SourceType element = type.base().isArray() ? type.base().base() : type.base();
        while (element.isArray()) {
            element = element.base();
        }
        return new CType(kind(element), true, isConstant(type.node().node("baseType")), type.toString());
    }

    private static boolean isComplex(SourceType type) {
        return type.node().text("encoding").equals("DW_ATE_complex_float");
    }

    private static boolean isConstant(Metadata type) {
        return switch (type.text("tag")) {
            case "DW_TAG_const_type" -> true;
            case "DW_TAG_typedef", "DW_TAG_volatile_type", "DW_TAG_array_type" -> isConstant(type.node("baseType"));
            default -> false;
        };
    }

    /** That of its parts, for a complex number. */
    private static Kind kind(SourceType type) {
        if (!type.isKnown()) {
            return Kind.VOID;
        }
        if (type.node().text("tag").equals("DW_TAG_enumeration_type")) {
            return type.base().isKnown() ? kind(type.base()) : Kind.I32;
        }
        return switch (type.node().text("encoding")) {
            case "DW_ATE_boolean" -> Kind.BOOL;
            case "DW_ATE_float" -> sized(type.bytes(), Kind.F32, Kind.F64);
            case "DW_ATE_complex_float" -> sized(type.bytes() / 2, Kind.F32, Kind.F64);
            case "DW_ATE_signed", "DW_ATE_signed_char" -> sized(type.bytes(), Kind.I8, Kind.I16, Kind.I32, Kind.I64);
            case "DW_ATE_unsigned", "DW_ATE_unsigned_char", "DW_ATE_UTF" ->
                sized(type.bytes(), Kind.U8, Kind.U16, Kind.U32, Kind.U64);
            default -> Kind.OTHER;
        };
    }

    private static Kind sized(long bytes, Kind... kinds) {
        for (Kind kind : kinds) {
            if (kind.bytes() == bytes) {
                return kind;
            }
        }
        return Kind.OTHER;
    }

    private static CType passed(LlvmType type, boolean copied) {
        String spelling = copied ? "struct" : type.toString();
        Kind kind =
                switch (spelling) {
                    case "void", "ptr" -> Kind.VOID;
                    case "i1" -> Kind.BOOL;
                    case "i8" -> Kind.I8;
                    case "i16" -> Kind.I16;
                    case "i32" -> Kind.I32;
                    case "i64" -> Kind.I64;
                    case "float" -> Kind.F32;
                    case "double" -> Kind.F64;
                    default -> Kind.OTHER;
                };
        return new CType(kind, spelling.equals("ptr"), false, spelling);
    }

    /** A definition in the old style takes its {@code float} as a {@code double}, and its {@code char} as an {@code int}. */
    private static CType confirmed(CType declared, LlvmType actual) {
        CType passed = passed(actual, false);
        return declared.pointer()
                        || declared.kind() == Kind.OTHER
                        || declared.kind().bytes() == passed.kind().bytes()
                ? declared
                : passed;
    }

    private static CType named(CType type, Parameter parameter) {
        String name = parameter.value() instanceof Value.Local local ? Names.plain(local.name()) : "0";
        if (Character.isDigit(name.charAt(0)) || name.contains(".")) {
            return type;
        }
        String blank = type.spelling().endsWith("*") || type.spelling().endsWith("&") ? "" : " ";
        return new CType(type.kind(), type.pointer(), type.constant(), type.spelling() + blank + name);
    }
}
