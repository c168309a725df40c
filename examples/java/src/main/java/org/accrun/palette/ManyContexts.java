package org.accrun.palette;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.accrun.OpenAcc;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Source;

/** Prints the memory in use while 200 contexts in turn each leave 16 MiB on the device. Takes a device, and perhaps a program. */
public final class ManyContexts {
    private static final int CONTEXTS = 200;
    private static final int N = 2 << 20;

    private interface Functions {
        void upload(int n, double[] x);

        void add(int n, double a, double[] x);

        long free_memory();
    }

    private ManyContexts() {}

    public static void main(String[] arguments) throws IOException {
        Source source = Source.newBuilder(
                        OpenAcc.LANGUAGE,
                        ManyContexts.class.getResource(arguments.length > 1 ? arguments[1] : "call.c"))
                .build();
        Context.Builder builder = OpenAcc.newBuilder().option("openacc.Device", arguments[0]);
        double[] x = new double[N];
        // This one keeps the driver open, which would otherwise free all that the others leave.
        try (Context lasting = builder.build()) {
            Functions witness = OpenAcc.bind(lasting.eval(source), Functions.class);
            witness.upload(1, x);
            for (int made = 1; made <= CONTEXTS; made++) {
                try (Context context = builder.build()) {
                    Functions c = OpenAcc.bind(context.eval(source), Functions.class);
                    c.upload(N, x);
                    c.add(N, 1, x);
                }
                if (made == 1 || made % 50 == 0) {
                    print(made, witness.free_memory());
                }
            }
        }
    }

    private static void print(int made, long freeOnDevice) throws IOException {
        System.gc();
        String pages = Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1];
        System.out.printf(
                "%3d contexts: heap %.1f MiB, resident %d MiB, %d threads, %d MiB free on the device, at %.1f s%n",
                made,
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / (double) (1 << 20),
                Long.parseLong(pages) >> 8,
                Thread.getAllStackTraces().size(),
                freeOnDevice >> 20,
                ManagementFactory.getRuntimeMXBean().getUptime() / 1e3);
    }
}
