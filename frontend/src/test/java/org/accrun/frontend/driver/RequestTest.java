package org.accrun.frontend.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.object.HostSide;
import org.accrun.frontend.toolchain.Words;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestTest {
    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -acc -fast -Minfo=accel -Mlarge_arrays -tp haswell -Kieee |
            -acc=gpu -gpu=cc80,cuda12.2,lineinfo,maxregcount:64,pinned           | gpu
            -ta=tesla:cc60                                                       | gpu
            -ta=tesla:cc35,pinned -ta=multicore                                  | multicore
            -acc=multicore -mp                                                   | multicore
            -acc=host                                                            | host
            -acc verystrict -ta=tesla -Mnorpath -lpgacc                          | gpu
            -hacc -h ipa1 -em -ra -dynamic -s real32                             |
            -acc=gpu,multicore                                                   |
            -fopenacc -fopenmp -foffload=nvptx-none=-O3 -foffload=-lm            | gpu
            -fopenacc -foffload=disable                                          | host
            -O3 -g3 -Wall -Werror -march=native -mavx2 -funroll-loops -flto -fPIC -pipe |
            """)
    void usualFlagsPassWithoutAWord(String flags, String target) {
        Request request = request(flags);
        assertEquals(target == null ? "" : target, request.offloading.target());
        assertEquals(List.of(), warnings);
        assertEquals(
                "gpu".equals(target) || flags.equals("-acc=gpu,multicore")
                        ? List.of("-idirafter/cuda/include")
                        : List.of(),
                request.compilerFlags);
        assertEquals(List.of(), request.inputs);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-acc=noautopar", "-Mbounds", "-Ktrap=fp", "-mp=gpu", "-fnew"})
    void whatCannotBeHonouredSaysSo(String flag) {
        request(flag);
        assertEquals(1, warnings.size());
        assertTrue(warnings.getFirst().startsWith("'" + flag + "' is ignored: "), warnings.getFirst());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-m32", "-static", "-S", "--nonsense", "-o", "-finit-real=nan"})
    void whatWouldGiveAnotherProgramIsRefused(String word) {
        String message =
                String.valueOf(assertThrows(Failure.class, () -> request(word)).getMessage());
        assertTrue(message.contains(word), message);
    }

    @Test
    void flagsKeepTheirOrderAndGoWhereTheyBelong() {
        Request request = request("-D N=4 a.c -UN -L lib -Wl,--whole-archive x.a -l z -include p.h -funsigned-char -c99"
                + " -x c++ b.txt -x none -Xlinker -z c.C -pthread -noacc -o out");
        assertEquals(Words.split("-DN=4 -UN -include p.h -funsigned-char -std=gnu99 -pthread"), request.compilerFlags);
        assertEquals(
                Words.split("a.c -Llib -Wl,--whole-archive x.a -lz b.txt -Xlinker -z c.C -pthread"),
                request.linkerArguments);
        assertEquals(
                List.of(Input.Language.C, Input.Language.LINKER, Input.Language.CXX, Input.Language.CXX),
                request.inputs.stream().map(Input::language).toList());
        assertEquals(Path.of("out"), request.output);
        assertFalse(request.offloading.openAcc || request.offloading.openMp);
    }

    @Test
    void theToolkitIsSoughtOnlyWhereItIsOfUse() {
        assertEquals(List.of("-L/cuda/lib64", "-lcublas", "-lcudart"), request("-cudalib=cublas").linkerArguments);
        assertEquals(List.of(), new Request(List.of("-acc=gpu"), false, Optional::empty, _ -> {}).compilerFlags);
        assertThrows(Failure.class, () -> new Request(List.of("-cuda"), false, Optional::empty, _ -> {}));
        assertEquals(
                List.of(), new Request(List.of("-acc"), false, () -> fail("it was sought"), _ -> {}).compilerFlags);
    }

    @Test
    void hostCodeIsOptimisedUnlessAFlagSaysOtherwise() {
        assertEquals("2", request("-g").code.options(false).level());
        assertEquals("3", request("-O1 -fast").code.options(false).level());
        HostSide.Options options =
                request("-Ofast -O0 -g -march=native -fsanitize=address").code.options(false);
        assertEquals("0", options.level());
        assertTrue(options.debug() && options.instrumented());
        assertTrue(options.flags().containsAll(List.of("-march=native", "-fsanitize=address")), options.toString());
    }

    @Test
    void responseFilesNestAndQuote(@TempDir Path directory) throws IOException {
        Path inner = Files.writeString(directory.resolve("inner"), "\uFEFF-DS=\\\"a\\\"\r\n'my file.c'\r\n");
        Path outer = Files.writeString(directory.resolve("outer"), Words.join(List.of("-c", "@" + inner)));
        Request request = new Request(List.of("@" + outer, "-DT"), false, _ -> {});
        assertEquals(List.of("-DS=\"a\"", "-DT"), request.compilerFlags);
        assertEquals(Path.of("my file.c"), request.inputs.getFirst().file());
        assertEquals(Request.Stage.COMPILE, request.stage);

        Files.writeString(inner, Words.join(List.of("@" + outer)));
        assertThrows(Failure.class, () -> new Request(List.of("@" + outer), false, _ -> {}));
    }

    @Test
    void rulesAreQuotedForMake() {
        assertEquals(
                "a\\ b.o: a.c \\\n x\\ $$.h\nx\\ $$.h:\n",
                request("-MMD -MP").dependencies.rule(Path.of("a b.o"), List.of("a.c", "x $.h")));
        Dependencies passedOn = request("-Wp,-MD,a.d -MT $(T)").dependencies;
        assertEquals("$(T): a.c\n", passedOn.rule(Path.of("a.o"), List.of("a.c")));
        assertEquals(Path.of("a.d"), passedOn.file);
    }

    private Request request(String line) {
        return new Request(
                Words.split(line),
                false,
                () -> Optional.of(Path.of("/cuda")),
                warning -> warnings.add(warning.message()));
    }
}
