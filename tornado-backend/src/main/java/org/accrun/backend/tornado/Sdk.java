package org.accrun.backend.tornado;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.driver.JvmSignals;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * TornadoVM's jars and native library, loaded from its SDK. They are loaded when first needed and not named on the JVM's
 * command line, so a run that does not use them pays nothing and one start-up cache serves every run.
 */
final class Sdk extends URLClassLoader {
    static final String RELEASE = "5.2.0";
    private static final String REMEDY = "; get the OpenCL SDK of TornadoVM " + RELEASE
            + " for JDK 25 from tornadovm.org and set TORNADOVM_HOME to it";
    private static final String ROOT = "uk.ac.manchester.tornado.";

    /** The other jars of an SDK hold examples, and back ends whose devices are not used. */
    private static final List<String> JAR_NAMES =
            List.of("tornado-api", "tornado-runtime", "tornado-drivers-common", "tornado-drivers-opencl");

    private static final String NO_ANNOTATIONS = "NoAnnotations";

    private static final Map<String, String> SETTINGS = Map.of(
            "tornado.load.runtime.implementation", ROOT + "runtime.TornadoCoreRuntime",
            "tornado.load.tornado.implementation", ROOT + "runtime.common.Tornado",
            "tornado.load.annotation.implementation", NO_ANNOTATIONS,
            // By default a failed compilation runs as sequential Java, and doubles get native_sin.
            "tornado.recover.bailout", "False",
            "tornado.enable.nativeFunctions", "False",
            "tornado.enable.mathOptimizations", "False",
            "tornado.enable.fastMathOptimizations", "False");

    static {
        registerAsParallelCapable();
    }

    private final Path home;

    private Sdk(Path home, URL[] jars) {
        super(jars, Sdk.class.getClassLoader());
        this.home = home;
    }

    /** Starts TornadoVM, which one JVM can do once, and returns its OpenCL devices with GPUs first. */
    static List<SdkDevice> start(@Nullable String home) {
        if (home == null || home.isEmpty()) {
            throw Failure.machine("TORNADOVM_HOME is not set" + REMEDY);
        }
        Sdk sdk = new Sdk(Path.of(home), jars(Path.of(home)));
        if (!JvmSignals.keptDuring(Sdk::hasOpenClPlatform)) {
            throw Failure.machine("TornadoVM needs an OpenCL driver; install that of your GPU");
        }
        sdk.openCompiler();
        sdk.defineAnnotationReader();
        SETTINGS.forEach(System::setProperty);
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(sdk);
        try {
            return JvmSignals.keptDuring(sdk::devices);
        } catch (RuntimeException | LinkageError e) {
            throw Failure.machine("TornadoVM in " + home + " does not start (" + Reflected.rootCause(e)
                    + "); check that its own command, tornado --devices, lists an OpenCL device");
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    /** Without one, TornadoVM would write its complaints to the program's standard output. */
    private static boolean hasOpenClPlatform() {
        try (Scratch scratch = new Scratch()) {
            MemorySegment count = scratch.word();
            NativeFunction.library("libOpenCL.so.1")
                    .ifPresent(loader ->
                            NativeFunction.in(loader, "clGetPlatformIDs").call(0, 0, count.address()));
            return Scratch.read(count) > 0;
        }
    }

    private static URL[] jars(Path home) {
        List<URL> jars = new ArrayList<>();
        for (String jar : JAR_NAMES) {
            String name = jar + "-" + RELEASE;
            try (DirectoryStream<Path> found =
                    Files.newDirectoryStream(home.resolve("share/java/tornado"), name + "*.jar")) {
                jars.add(found.iterator().next().toUri().toURL());
            } catch (IOException | NoSuchElementException absent) {
                throw Failure.machine(
                        "TORNADOVM_HOME is " + home + ", which has no share/java/tornado/" + name + "*.jar" + REMEDY);
            }
        }
        return jars.toArray(URL[]::new);
    }

    /** TornadoVM's compiler extends Graal, which builds on JVMCI. The packages of both are closed. */
    private void openCompiler() {
        Module jvmci = bootModule("jdk.internal.vm.ci");
        Module graal = bootModule("jdk.graal.compiler");
        try {
            open(jvmci, graal);
            for (Module user : List.of(getUnnamedModule(), Sdk.class.getModule())) {
                open(jvmci, user);
                open(graal, user);
            }
        } catch (ReflectiveOperationException e) {
            throw Failure.machine(
                    "TornadoVM needs a JVM started with --add-exports java.base/jdk.internal.module=ALL-UNNAMED");
        }
    }

    /** A stock JDK has an empty stand-in for Graal. */
    private static Module bootModule(String name) {
        return ModuleLayer.boot()
                .findModule(name)
                .filter(module -> !module.getPackages().isEmpty())
                .orElseThrow(() -> Failure.machine("TornadoVM needs the Graal compiler, and this JVM has no " + name
                        + "; start the JVM with -XX:+EnableJVMCI and Graal on its module path"));
    }

    private static void open(Module closed, Module user) throws ReflectiveOperationException {
        Method addOpens = Class.forName("jdk.internal.module.Modules")
                .getMethod("addOpens", Module.class, String.class, Module.class);
        for (String name : closed.getPackages()) {
            addOpens.invoke(null, closed, name, user);
        }
    }

    /** TornadoVM's own reader looks for a kernel's class file on the class path. Ours have no annotations to read. */
    private void defineAnnotationReader() {
        ClassDesc annotation = describe("runtime.common.ParallelAnnotationProvider");
        MethodTypeDesc read =
                MethodTypeDesc.of(annotation.arrayType(), ClassDesc.of("jdk.vm.ci.meta.ResolvedJavaMethod"));
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of(NO_ANNOTATIONS),
                        type -> type.withInterfaceSymbols(describe("runtime.ASMClassVisitorProvider"))
                                .withMethodBody(
                                        INIT_NAME,
                                        MTD_void,
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.aload(0)
                                                .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                                .return_())
                                .withMethodBody(
                                        "getParallelAnnotations",
                                        read,
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.iconst_0()
                                                .anewarray(annotation)
                                                .areturn()));
        defineClass(NO_ANNOTATIONS, bytes, 0, bytes.length);
    }

    private List<SdkDevice> devices() {
        Reflected runtime = type("runtime.TornadoCoreRuntime").get("getTornadoRuntime");
        Reflected backend = runtime.get("getBackend", 0);
        List<SdkDevice> devices = new ArrayList<>();
        for (int index = 0; index < backend.number("getNumDevices"); index++) {
            devices.add(new SdkDevice(this, runtime, backend, index));
        }
        return List.copyOf(devices);
    }

    /** One of TornadoVM's classes, by its name below their common package. */
    Reflected type(String name) {
        return named(ROOT + name);
    }

    Reflected named(String className) {
        try {
            return Reflected.statics(loadClass(className));
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("TornadoVM has no " + className, e);
        }
    }

    static ClassDesc describe(String name) {
        return ClassDesc.of(ROOT + name);
    }

    @Override
    protected String findLibrary(String name) {
        return home.resolve("lib")
                .resolve(System.mapLibraryName(name))
                .toAbsolutePath()
                .toString();
    }
}
