package org.accrun.backend.tornado;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.driver.JvmSignals;
import org.jspecify.annotations.Nullable;

/**
 * TornadoVM's jars and native library, loaded from its SDK. They are loaded when first needed and not named on the JVM's
 * command line, so a run that does not use them pays nothing and one start-up cache serves every run.
 */
final class Sdk extends URLClassLoader {
    static final String RELEASE = "5.2.0";
    private static final String REMEDY = "; get the CUDA or OpenCL SDK of TornadoVM " + RELEASE
            + " for JDK 25 from tornadovm.org and set TORNADOVM_HOME to it";
    private static final String ROOT = "uk.ac.manchester.tornado.";
    private static final String JARS = "share/java/tornado/";

    private static final String NO_ANNOTATIONS = "NoAnnotations";

    private static final Map<String, String> SETTINGS = Map.of(
            "tornado.load.runtime.implementation", ROOT + "runtime.TornadoCoreRuntime",
            "tornado.load.tornado.implementation", ROOT + "runtime.common.Tornado",
            "tornado.load.annotation.implementation", NO_ANNOTATIONS,
            // By default a failed compilation runs as sequential Java, and doubles get native_sin.
            "tornado.recover.bailout", "False",
            "tornado.enable.nativeFunctions", "False",
            "tornado.enable.mathOptimizations", "False",
            "tornado.enable.fastMathOptimizations", "False",
            // The device's compiler fuses where that pays, and there are no reads to fix.
            "tornado.enable.fma", "False",
            "tornado.enable.fix.reads", "False");

    static {
        registerAsParallelCapable();
    }

    private final Path home;
    private final SdkDriver driver;
    private final AtomicLong numbers = new AtomicLong();

    /** The other jars of an SDK hold examples, and back ends that would start too. */
    Sdk(Path home, SdkDriver driver) {
        super(
                Stream.of("api", "runtime", "drivers-common", "drivers-" + driver.word())
                        .map(name -> jar(home, name).orElseThrow(() -> lacking(home, name)))
                        .toArray(URL[]::new),
                Sdk.class.getClassLoader());
        this.home = home;
        this.driver = driver;
    }

    static Path folder(@Nullable String home) {
        if (home == null || home.isEmpty()) {
            throw Failure.machine("TORNADOVM_HOME is not set" + REMEDY);
        }
        return Path.of(home);
    }

    /** Those that the SDK in this folder has, which are at least one. */
    static List<SdkDriver> drivers(Path home) {
        List<SdkDriver> drivers = Stream.of(SdkDriver.values())
                .filter(driver -> jar(home, "drivers-" + driver.word()).isPresent())
                .toList();
        if (drivers.isEmpty()) {
            throw lacking(home, "drivers-{cuda,opencl}");
        }
        return drivers;
    }

    private static Optional<URL> jar(Path home, String name) {
        try (DirectoryStream<Path> found = Files.newDirectoryStream(home.resolve(JARS), pattern(name))) {
            return Optional.of(found.iterator().next().toUri().toURL());
        } catch (IOException | NoSuchElementException absent) {
            return Optional.empty();
        }
    }

    private static String pattern(String jar) {
        return "tornado-" + jar + "-" + RELEASE + "*.jar";
    }

    private static Failure lacking(Path home, String jar) {
        return Failure.machine("TORNADOVM_HOME is " + home + ", which has no " + JARS + pattern(jar) + REMEDY);
    }

    /** Starts TornadoVM and returns its devices. */
    List<Reflected> start() {
        openCompiler();
        defineAnnotationReader();
        SETTINGS.forEach(System::setProperty);
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(this);
        try {
            return JvmSignals.keptDuring(this::devices);
        } catch (RuntimeException | LinkageError e) {
            throw Failure.machine("TornadoVM in " + home + " does not start (" + Reflected.rootCause(e)
                    + "); check that its own command, tornado --devices, lists a device");
        } finally {
            thread.setContextClassLoader(usual);
        }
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

    /** TornadoVM does not start without a reader of annotations. Its own needs further jars, and our methods have none. */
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

    private List<Reflected> devices() {
        Reflected backend = runtime().get("getBackend", 0);
        return IntStream.range(0, (int) backend.number("getNumDevices"))
                .mapToObj(index -> backend.get("getDevice", index))
                .toList();
    }

    SdkDriver driver() {
        return driver;
    }

    Reflected runtime() {
        return type("runtime.TornadoCoreRuntime").get("getTornadoRuntime");
    }

    /** What TornadoVM keeps about a kernel that it compiles or installs. */
    Reflected newTask(Reflected device) {
        Reflected schedule = type("runtime.tasks.meta.ScheduleContext").create("accrun");
        Reflected task = type("runtime.tasks.meta.TaskDataContext").create(schedule, "t" + newNumber(), 0);
        task.call("setDevice", device);
        return task;
    }

    /** For a task or an execution plan. */
    long newNumber() {
        return numbers.incrementAndGet();
    }

    /** One of TornadoVM's classes, by its name below their common package. */
    Reflected type(String name) {
        return named(ROOT + name);
    }

    Reflected named(String className) {
        return Reflected.statics(load(className));
    }

    Class<?> load(String className) {
        try {
            return loadClass(className);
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
