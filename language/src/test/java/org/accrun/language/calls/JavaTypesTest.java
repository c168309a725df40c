package org.accrun.language.calls;

import static java.lang.invoke.MethodType.methodType;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.lang.foreign.MemorySegment;
import java.nio.DoubleBuffer;
import java.util.List;
import org.accrun.frontend.exports.CType;
import org.accrun.frontend.exports.CType.Kind;
import org.accrun.frontend.exports.ExportedFunction;
import org.junit.jupiter.api.Test;

class JavaTypesTest {
    private static final CType INT = new CType(Kind.I32, false, false, "int");
    private static final ExportedFunction SUM = taking(new CType(Kind.F64, true, true, "const double *x"));

    private static ExportedFunction taking(CType parameter) {
        return new ExportedFunction("f", "f", INT, List.of(parameter));
    }

    @Test
    void aPointerTakesAnArrayABufferOrASegment() {
        for (Class<?> type : List.of(double[].class, DoubleBuffer.class, MemorySegment.class)) {
            assertNull(JavaTypes.mismatch(SUM, methodType(int.class, type)));
        }
    }

    @Test
    void aMismatchNamesWhatWouldDo() {
        assertEquals(
                "parameter 1 is float[], but 'const double *x' takes double[], DoubleBuffer, ByteBuffer or MemorySegment",
                JavaTypes.mismatch(SUM, methodType(int.class, float[].class)));
        assertEquals(
                "the result is long, but 'int' gives int",
                JavaTypes.mismatch(SUM, methodType(long.class, double[].class)));
        assertEquals("the method has 0 parameters, and the function 1", JavaTypes.mismatch(SUM, methodType(int.class)));
    }

    @Test
    void aStringPassesOnlyWhereItCannotBeWritten() {
        assertNull(JavaTypes.mismatch(
                taking(new CType(Kind.I8, true, true, "const char *s")), methodType(int.class, String.class)));
        assertEquals(
                "parameter 1 is String, but 'char *s' takes byte[], ByteBuffer or MemorySegment",
                JavaTypes.mismatch(
                        taking(new CType(Kind.I8, true, false, "char *s")), methodType(int.class, String.class)));
    }

    @Test
    void aStructPassesOnlyThroughAPointer() {
        assertEquals(
                "'struct s v' cannot be passed by value; pass it through a pointer",
                JavaTypes.obstacle(taking(new CType(Kind.OTHER, false, false, "struct s v"))));
        assertNull(JavaTypes.obstacle(taking(new CType(Kind.OTHER, true, false, "struct s *v"))));
    }
}
