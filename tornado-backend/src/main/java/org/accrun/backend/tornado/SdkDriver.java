package org.accrun.backend.tornado;

import java.util.Locale;
import org.accrun.compiler.emit.c.Dialect;

/** The back ends of TornadoVM that write C, the preferred one first. Their classes differ only in name. */
enum SdkDriver {
    CUDA("CUDA", Dialect.CUDA),
    OPENCL("OCL", Dialect.OPENCL);

    private final String prefix;
    private final Dialect dialect;

    SdkDriver(String prefix, Dialect dialect) {
        this.prefix = prefix;
        this.dialect = dialect;
    }

    Dialect dialect() {
        return dialect;
    }

    /** As its jar and its package have it. */
    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The name of one of its compiler's classes, below TornadoVM's common package. */
    String compilerClass(String name) {
        return "drivers." + word() + ".graal.compiler." + prefix + name;
    }
}
