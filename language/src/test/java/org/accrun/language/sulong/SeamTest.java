package org.accrun.language.sulong;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.oracle.truffle.llvm.parser.model.symbols.instructions.Instruction;
import com.oracle.truffle.llvm.parser.model.visitors.SymbolVisitor;
import com.oracle.truffle.llvm.runtime.CompareOperator;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.accrun.language.sulong.access.PrivateField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a new Sulong can change without javac noticing. Each failure names the change. */
class SeamTest {
    private static final Path CLASSES = Path.of("target/classes/org/accrun/language");

    @ParameterizedTest
    @EnumSource
    void eachPrivateFieldIsThereWithItsType(PrivateField field) {
        assertDoesNotThrow(field::field, field.name());
    }

    @Test
    void theReaderKnowsEveryInstruction() throws IOException {
        Set<String> read =
                classesUsedBy(CLASSES.resolve("sulong/hot/RoutineReader.class")).collect(Collectors.toSet());
        List<Class<?>> instructions = Stream.of(SymbolVisitor.class.getMethods())
                .flatMap(visit -> Stream.of(visit.getParameterTypes()))
                .filter(Instruction.class::isAssignableFrom)
                .toList();
        // These are Windows' exceptions, what only a debugger makes, and an encoding that no LLVM has written for
        // years.
        List<String> unread = List.of(
                "CatchPadInstruction",
                "CatchRetInstruction",
                "CatchSwitchInstruction",
                "CleanupPadInstruction",
                "CleanupRetInstruction",
                "DebugTrapInstruction",
                "SwitchOldInstruction");
        assertEquals(
                unread,
                instructions.stream()
                        .filter(type -> !isAmong(type, read))
                        .map(Class::getSimpleName)
                        .sorted()
                        .toList());
    }

    private static boolean isAmong(Class<?> type, Set<String> names) {
        return names.contains(type.getName())
                || Stream.of(type.getInterfaces())
                        .anyMatch(role -> role.getPackage().equals(type.getPackage()) && isAmong(role, names));
    }

    /** The reader goes by these names. */
    @Test
    void comparisonsAreNamedForTheirOutcomes() {
        assertEquals(
                List.of(),
                Stream.of(CompareOperator.values())
                        .map(Enum::name)
                        .filter(
                                name -> !name.matches(
                                        "FP_(TRUE|FALSE|(UN)?ORDERED)|(INT(_(UN)?SIGNED)?|FP_(UN)?ORDERED)_((NOT_)?EQUAL|(LESS|GREATER)_(THAN|OR_EQUAL))"))
                        .toList());
    }

    @Test
    void bytecodeKnowsNothingOfSulong() throws IOException {
        try (Stream<Path> files = Files.list(CLASSES.resolve("bytecode"))) {
            for (Path file : files.toList()) {
                assertEquals(
                        List.of(),
                        classesUsedBy(file)
                                .filter(name -> name.contains("truffle.llvm") || name.contains("language.sulong"))
                                .toList(),
                        file.toString());
            }
        }
    }

    private static Stream<String> classesUsedBy(Path file) throws IOException {
        return StreamSupport.stream(ClassFile.of().parse(file).constantPool().spliterator(), false)
                .flatMap(entry -> entry instanceof ClassEntry type
                        ? Stream.of(type.asInternalName().replace('/', '.'))
                        : Stream.empty());
    }
}
