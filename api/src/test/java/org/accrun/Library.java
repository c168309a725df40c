package org.accrun;

import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Source;

/** The functions of library.c. */
interface Library {
    Source SOURCE = OpenAcc.source(Path.of("src/test/resources/org/accrun/library.c"));

    static Context.Builder on(String device) {
        return OpenAcc.newBuilder().option("openacc.Device", device).err(OutputStream.nullOutputStream());
    }

    static Library in(Context context) {
        return OpenAcc.bind(context.eval(SOURCE), Library.class);
    }

    void axpy(long n, double a, double[] x, double[] y);

    void axpy(long n, double a, MemorySegment x, MemorySegment y);

    void axpy(long n, double a, ByteBuffer x, DoubleBuffer y);

    default void axpy(double a, double[] x, double... y) {
        axpy(x.length, a, x, y);
    }

    void gather(int n, int[] from, MemorySegment x, double[] y);

    void shift(int n, MemorySegment x, MemorySegment y);

    void upload(int n, MemorySegment x);

    void twice(int n, MemorySegment x);

    void twice_kept(int n);

    void download(int n, MemorySegment x);

    void wait_for_all();

    void add(int n, double[] x, double[] y);

    void fail_inside(int n, double[] x);

    void quit(int status);

    void quit_quickly(int status);

    void give_up();

    int recurse(int n);

    void fail_in_thread();

    double first(MemorySegment x);

    int divide(int a, int b);

    boolean is_present(int n, MemorySegment x);

    double mix(boolean b, byte c, char s, int e, long l, float f);

    int complement(int x);

    long length(String text);

    MemorySegment second(double[] x);

    void negate(int n, boolean[] flags);

    float corner(float[] m);

    void set_slowly(int[] x, int i);

    int next();

    double by_pointer(MemorySegment p);
}
