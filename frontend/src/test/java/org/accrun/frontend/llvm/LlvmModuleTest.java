package org.accrun.frontend.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LlvmModuleTest {
    private static final String TEXT = """
            %pair = type { i32, double }
            $f = comdat any
            @text = private constant [12 x i8] c"@f, align 2\\00", align 1
            @table = global [2 x ptr] [ptr @f, ptr getelementptr inbounds (i8, ptr @text, i64 1)], align 16
            @other = alias i32 (ptr), ptr @f
            define linkonce_odr noundef i32 @f(ptr noundef byval(%pair) align 8 %p) #0 comdat align 2 personality ptr @g !dbg !1 {
            entry:
              %n = invoke i32 (ptr, ...) @g(ptr @text, double 1.000000e+00)
                      to label %next unwind label %thrown, !dbg !2
            next:
                #dbg_value(i32 %n, !3, !DIExpression(), !2)
              switch i32 %n, label %end [
                i32 0, label %next
              ]
            thrown:
              %e = landingpad { ptr, i32 }
                      cleanup
              resume { ptr, i32 } %e
            end:
              %r = tail call i32 asm sideeffect "nop, label %x", "=r,r"(ptr @table)
              ret i32 %r
            }
            declare i32 @g(ptr, ...)
            attributes #0 = { nounwind memory(read, argmem: write) "frame-pointer"="all" }
            !1 = distinct !DISubprogram(name: "f")
            !2 = !DILocation(line: 7, scope: !1)
            !3 = !DILocalVariable(name: "n")
            """;

    private final LlvmModule module = new LlvmModule(TEXT);
    private final LlvmFunction function = module.function("@f").orElseThrow();

    @Test
    void whatNoEditTouchesIsPrintedAsItWasRead() {
        assertEquals(TEXT, module.text());
        assertEquals(TEXT, module.mapFunctions(f -> f.with(f.blocks())).text());
        assertEquals(TEXT, module.mapAttributeGroups(group -> group).text());
        assertEquals(TEXT.lines().toList().get(5), function.header().toString());
    }

    @Test
    void instructionsThatSpanLinesAreReadWhole() {
        assertEquals(
                List.of("invoke", "switch", "landingpad", "resume", "asm", "ret"),
                function.instructions().map(Instruction::opcode).toList());
        assertEquals(
                List.of(List.of("%next", "%thrown"), List.of("%end", "%next"), List.of(), List.of()),
                function.blocks().stream()
                        .map(block -> block.terminator().labels())
                        .toList());
        assertEquals(
                "n", function.blocks().get(1).instructions().getFirst().about().text("name"));
        assertEquals(16, function.signature().parameters().getFirst().copiedBytes());
    }

    @Test
    void anEditOfAnInstructionKeepsTheRest() {
        Instruction edited = function.instructions()
                .findFirst()
                .orElseThrow()
                .withResult("%m")
                .returning(new LlvmType.Int(64))
                .withOperand(1, new Value.Global("@table"))
                .mapLabels(label -> label.equals("%next") ? "%end" : label);
        assertEquals(
                "%m = invoke i64 (ptr, ...) @g(ptr @table, double 1.000000e+00) to label %end unwind label %thrown, !dbg !2",
                edited.toString().strip().replaceAll("\\s+", " "));
        assertEquals(7, edited.location().number("line"));
    }

    @Test
    void aNewNameReachesEveryUseAndNoString() {
        LlvmModule renamed = module.renamed(Map.of("@f", "@h", "$f", "$h"));
        assertEquals(
                List.of("$h", "@text", "@table", "@other", "@h", "@g"),
                renamed.names().toList());
        assertEquals(Set.of("@h", "@text", "@table"), renamed.addressTaken());
        assertTrue(renamed.text().contains("c\"@f, align 2"));
        assertEquals(1, renamed.global("@text").orElseThrow().alignment());
    }

    @Test
    void aDefinitionReplacesADeclarationAndNotTheOtherWay() {
        LlvmModule more = module.with("declare void @f()\ndefine i32 @g(ptr %p, ...) {\nret i32 0\n}");
        assertTrue(more.defines("@f") && more.defines("@g"));
        assertEquals(2, more.functions().size());
        assertFalse(module.defines("@g"));
    }
}
