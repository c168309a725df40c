package org.accrun.backend.tornado;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.accrun.backend.driver.ForeignContext;
import org.accrun.compiler.emit.c.EntryParts;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.driver.KernelCache;

/** TornadoVM's context on an open device. It gets each kernel as bytecode, and as text if that cannot be translated. */
final class TornadoContext implements ForeignContext {
    static final String BYTECODE = "tornado-bytecode";
    static final String PREBUILT = "tornado-prebuilt";
    private static final int ACC_DEVICE_TORNADO = 8;

    private final SdkDevice device;
    private final DeviceInfo info;
    private final boolean chosenSize;
    private final KernelCache translations;
    private final Queue<Reflected> installed = new ConcurrentLinkedQueue<>();

    TornadoContext(SdkDevice device, DeviceInfo info, boolean chosenSize, DeviceOptions options) {
        this.device = device;
        this.info = info;
        this.chosenSize = chosenSize;
        this.translations = new KernelCache(
                options.cacheDirectory(), info.name() + ' ' + info.driver() + ' ' + SdkCompiler.REVISION);
    }

    @Override
    public DeviceInfo info() {
        return info;
    }

    @Override
    public boolean hasChosenSize() {
        return chosenSize;
    }

    @Override
    public int deviceType() {
        return ACC_DEVICE_TORNADO;
    }

    @Override
    public long handle() {
        return device.context();
    }

    @Override
    public Installed install(Kernel kernel, KernelText text, String options) {
        try {
            return translated(kernel, options);
        } catch (Untranslatable reason) {
            String noted = text.text() + "// Not translated: " + reason.getMessage() + "\n";
            return install(text.entry(), noted, options, PREBUILT);
        }
    }

    private Installed translated(Kernel kernel, String options) {
        KernelText text = KernelText.around(kernel, device.compiler().dialect(), parts -> body(kernel, parts));
        try {
            return install(text.entry(), text.text(), options, BYTECODE);
        } catch (IllegalStateException refused) {
            throw new Untranslatable("the driver refused the translation");
        }
    }

    private Installed install(String entry, String text, String options, String route) {
        Reflected code = device.install(entry, text, options);
        installed.add(code);
        return new Installed(device.kernelOf(code), route, text);
    }

    private String body(Kernel kernel, EntryParts parts) {
        Intrinsics intrinsics = new Intrinsics(parts);
        byte[] classFile = KernelMethod.classFile(kernel, intrinsics);
        String key = Base64.getEncoder().encodeToString(classFile);
        String translation = translations
                .find(key)
                .map(kept -> new String(kept, StandardCharsets.UTF_8))
                .orElseGet(() -> {
                    String made = device.compiler().translate(classFile);
                    translations.store(key, () -> made.getBytes(StandardCharsets.UTF_8));
                    return made;
                });
        return parts.declarations() + Translation.link(translation, intrinsics.calls());
    }

    @Override
    public void uninstallAll() {
        installed.forEach(code -> code.call("invalidate"));
    }
}
