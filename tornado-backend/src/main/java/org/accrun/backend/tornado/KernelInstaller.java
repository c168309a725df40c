package org.accrun.backend.tornado;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.emit.c.Dialect;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.driver.HeapAddresses;
import org.accrun.runtime.driver.KernelCache;

/** Hands kernels to TornadoVM, as bytecode or as text, and gives them the arguments that never change. */
final class KernelInstaller implements AutoCloseable {
    /** In a translated kernel, TornadoVM's own four arguments and the buffer come before it, and the parameters after. */
    static final int GROUP_COUNT_ARGUMENT = 5;

    private static final int UNUSED_BYTES = 256;

    private final SdkDevice sdk;
    private final long buffer;
    private final boolean fastMath;
    private final KernelCache translations;
    private final List<SdkKernel> installed = new ArrayList<>();

    /** Stands in for the buffers that TornadoVM passes to every kernel it compiles, and that ours never touch. */
    private final long unused;

    KernelInstaller(SdkDevice sdk, long buffer, DeviceOptions options) {
        this.sdk = sdk;
        this.buffer = buffer;
        this.fastMath = options.fastMath();
        this.translations = new KernelCache(
                options.cacheDirectory(), sdk.info().name() + ' ' + sdk.info().driver() + ' ' + SdkCompiler.REVISION);
        this.unused = sdk.createBuffer(UNUSED_BYTES);
    }

    /** The kernel's own parameters follow the buffer. */
    synchronized SdkKernel asText(Kernel kernel) {
        KernelText text = KernelText.of(HeapAddresses.lower(kernel), Dialect.OPENCL);
        if (text.usesDoubles() && !sdk.hasDoubles()) {
            throw Failure.machine("this region computes with double, which "
                    + sdk.info().name() + " lacks (cl_khr_fp64); use float, or another device");
        }
        SdkKernel code = sdk.install(text.entry(), text.text(), fastMath);
        installed.add(code);
        code.setArgument(0, Long.BYTES, buffer);
        return code;
    }

    /** Empty if TornadoVM's compiler gives up or errs. */
    synchronized Optional<SdkKernel> asBytecode(Kernel kernel, Roots roots) {
        if (!sdk.hasDoubles()) {
            return Optional.empty();
        }
        return KernelMethod.classFile(kernel, roots)
                .flatMap(this::translate)
                .flatMap(Translation::proofread)
                .flatMap(text -> install(
                        KernelMethod.nameOf(kernel), text, kernel.parameters().size()));
    }

    private Optional<String> translate(byte[] classFile) {
        String key = Base64.getEncoder().encodeToString(classFile);
        Optional<String> text = translations.find(key).map(kept -> new String(kept, StandardCharsets.UTF_8));
        if (text.isEmpty()) {
            text = sdk.translate(KernelMethod.load(classFile, sdk.classes()));
            text.ifPresent(made -> translations.store(key, () -> made.getBytes(StandardCharsets.UTF_8)));
        }
        return text;
    }

    private Optional<SdkKernel> install(String entry, String translation, int parameters) {
        SdkKernel code;
        try {
            code = sdk.install(entry, translation, fastMath);
        } catch (IllegalStateException refusedByDriver) {
            return Optional.empty();
        }
        installed.add(code);
        code.setArgument(0, Long.BYTES, unused);
        code.setArgument(1, Long.BYTES, unused);
        code.leaveUnused(2);
        code.setArgument(3, Long.BYTES, unused);
        code.setArgument(4, Long.BYTES, buffer);
        long infinity = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
        code.setArgument(GROUP_COUNT_ARGUMENT + 1 + parameters, Double.BYTES, infinity);
        return Optional.of(code);
    }

    @Override
    public synchronized void close() {
        installed.forEach(SdkKernel::release);
        sdk.releaseBuffer(unused);
    }
}
