import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The runs that the start-up cache is recorded from. A run on a device that is absent fails, which does no harm.
 *
 * <p>The jars in lib/uncached come through a class loader of their own, so that the cache does not depend on them.
 */
public final class Training {
    public static void main(String[] arguments) throws Exception {
        Path lib = Path.of(arguments[0]);
        List<URL> uncached = new ArrayList<>();
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(lib.resolve("uncached"))) {
            for (Path jar : jars) {
                uncached.add(jar.toUri().toURL());
            }
        }
        ClassLoader loader = new URLClassLoader(uncached.toArray(URL[]::new));
        Thread.currentThread().setContextClassLoader(loader);
        Method run = loader.loadClass("org.accrun.launcher.Main").getMethod("run", String[].class);

        run.invoke(null, (Object) new String[] {lib.resolve("training/host.cpp.bc").toString()});
        for (String device : List.of("multicore", "cuda", "opencl")) {
            String program = lib.resolve("training/regions.c.bc").toString();
            run.invoke(null, (Object) new String[] {"--device=" + device, program});
        }
        // Without clang this fails, and then no build needs it.
        run.invoke(null, (Object) new String[] {
            "cc", "-O2", "-o", "linked", lib.resolve("training/regions.c").toString()
        });
        for (String name : List.of("LinkedOptions", "linked.NativeEntries", "linked.NativeProcess", "linked.LoadedFile")) {
            Class.forName("org.accrun.launcher." + name, true, loader);
        }
        System.exit(0);
    }
}
