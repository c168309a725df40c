package org.accrun.frontend.fortran;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.Keywords;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Parameter;
import org.accrun.frontend.llvm.Value;

/** Respells the LLVM IR of flang, which has LLVM 22, for the LLVM 19 that the rest of accrun uses. */
final class OlderIr {
    private static final Map<String, String> INTRINSICS =
            Map.of("@llvm.atan2.f32", "@atan2f", "@llvm.atan2.f64", "@atan2", "@llvm.atan2.f80", "@atan2l");
    private static final List<String> DIRECTIVES = List.of("@__accrun_", "@acc_", "@mpi_");

    /** The kinds of memory that LLVM 19 counts among all other memory. */
    private static final Pattern NEWER_MEMORY = Pattern.compile(", (errnomem|target_mem\\d): \\w+");

    private OlderIr() {}

    /** {@code fileNames} gives the user's name for the absolute path of a file. */
    static LlvmModule of(LlvmModule newer, UnaryOperator<String> fileNames) {
        return newer.without(symbol -> symbol.name().startsWith("@llvm.lifetime."))
                .mapFunctions(function -> withoutPromises(function).rewrite("%.older", OlderIr::add))
                .renamed(INTRINSICS)
                .with("declare float @llvm.round.f32(float)\ndeclare double @llvm.round.f64(double)")
                .mapAttributeGroups(OlderIr::older)
                .withTriple("x86_64-unknown-linux-gnu")
                .mapFiles(file -> file.withText(
                                "filename",
                                fileNames.apply(Path.of(file.text("directory"))
                                        .resolve(file.text("filename"))
                                        .toString()))
                        .withText("directory", "."));
    }

    private static Keywords older(Keywords attributes) {
        return new Keywords(attributes.without("nocreateundeforpoison").words().stream()
                .map(word ->
                        word.startsWith("memory(") ? NEWER_MEMORY.matcher(word).replaceAll("") : word)
                .toList());
    }

    /**
     * A directive keeps the address of an argument, whatever the standard lets flang assume. And a {@code wait} changes arrays that it is
     * not given, so a procedure with directives cannot promise that only it does.
     */
    private static LlvmFunction withoutPromises(LlvmFunction function) {
        boolean directives = function.refersTo(name -> DIRECTIVES.stream().anyMatch(name::startsWith));
        return function.with(function.header()
                .mapParameters(parameter -> parameter.with(
                        directives
                                ? parameter.attributes().without("captures", "noalias")
                                : parameter.attributes().without("captures"))));
    }

    private static void add(Instruction instruction, LlvmCode code) {
        String callee = instruction.callee();
        if (instruction.is("alloca")
                && !instruction.operands().isEmpty()
                && instruction.operand(0) instanceof Value.Int count
                && count.value() == 1) {
            code.replace(instruction, "alloca " + instruction.subject() + ", align " + instruction.alignment());
        } else if (callee.startsWith("llvm.fptosi.sat.") || callee.startsWith("llvm.fptoui.sat.")) {
            // A conversion that overflows has no meaning in Fortran, and neither Sulong nor a device saturates.
            code.replace(
                    instruction,
                    (callee.startsWith("llvm.fptosi") ? "fptosi " : "fptoui ")
                            + instruction.operand(1).typed() + " to " + instruction.type());
        } else if (callee.startsWith("llvm.lround.i32.")) {
            Value real = instruction.operand(1);
            String round = "@llvm.round" + callee.substring(callee.lastIndexOf('.'));
            Instruction rounded =
                    code.read(code.fresh() + " = call " + real.type() + " " + round + "(" + real.typed() + ")");
            code.add(rounded.at(instruction));
            code.replace(instruction, "fptosi " + rounded.value().typed() + " to i32");
        } else if (!callee.startsWith("llvm.lifetime.")) {
            // Only a descriptor is copied with a length of 32 bits.
            boolean descriptors = callee.equals("llvm.memcpy.p0.p0.i32");
            code.add(instruction.withParameters(instruction.parameters().stream()
                    .map(parameter -> older(parameter, descriptors))
                    .toList()));
        }
    }

    private static Parameter older(Parameter argument, boolean descriptor) {
        Keywords attributes = argument.attributes().without("captures");
        boolean unaligned =
                descriptor && argument.value().type().equals(LlvmType.Primitive.POINTER) && !attributes.has("align");
        return argument.with(unaligned ? attributes.with("align 8") : attributes);
    }
}
