package org.accrun.backend.cuda;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.accrun.backend.driver.ForeignContext;
import org.accrun.backend.driver.OperatingSystem;
import org.accrun.backend.driver.StagedDevice;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/** Finds NVIDIA's driver, its GPUs, and an NVRTC that suits them. */
public final class CudaBackend implements Backend {
    private static final String LIBRARY = OperatingSystem.pick("libcuda.so.1", "nvcuda.dll");
    private static final int NO_DEVICE = 100;
    private static final int STUB_LIBRARY = 34;
    private static final int COMPUTE_CAPABILITY_MAJOR = 75;
    private static final int COMPUTE_CAPABILITY_MINOR = 76;

    /** CUDA 13 compiles for no GPU before this one. */
    private static final int TURING = 75;

    private final List<Card> cards = new ArrayList<>();
    private @Nullable CudaDriver driver;
    private @Nullable Survey survey;

    /** For {@link java.util.ServiceLoader}. */
    public CudaBackend() {}

    @Override
    public DeviceKind kind() {
        return DeviceKind.CUDA;
    }

    @Override
    public synchronized Survey survey() {
        if (survey == null) {
            try {
                survey = NativeFunction.library(LIBRARY)
                        .map(library -> start(new CudaDriver(library)))
                        .orElse(new Survey(
                                List.of(),
                                "no NVIDIA driver (" + LIBRARY + "); it needs an NVIDIA GPU and its driver"));
            } catch (Failure lack) {
                survey = new Survey(List.of(), lack.diagnostics().getFirst().message(), true);
            }
        }
        return survey;
    }

    @Override
    public Device open(int index, DeviceOptions options) {
        return open(index, options, null);
    }

    /** Opens the GPU in another runtime's context, if there is one. */
    public Device open(int index, DeviceOptions options, @Nullable ForeignContext foreign) {
        survey();
        return new StagedDevice(new CudaDevice(Objects.requireNonNull(driver), cards.get(index), options, foreign));
    }

    private Survey start(CudaDriver loaded) {
        driver = loaded;
        int status = (int) loaded.init.call(0);
        if (status == NO_DEVICE) {
            return new Survey(List.of(), "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
        } else if (status != 0) {
            return new Survey(
                    List.of(),
                    "the NVIDIA driver does not start: " + loaded.describe(status) + "; check nvidia-smi",
                    status != STUB_LIBRARY);
        }
        int version = (int) loaded.result(loaded.driverGetVersion);
        int major = version / 1000;
        String missing = "";
        long count = loaded.result(loaded.deviceGetCount);
        for (int ordinal = 0; ordinal < count; ordinal++) {
            long device = loaded.result(loaded.deviceGet, ordinal, 0);
            DeviceInfo info = describe(loaded, device, cards.size(), "CUDA " + major + "." + version % 1000 / 10);
            int architecture = (int) (loaded.result(loaded.deviceGetAttribute, COMPUTE_CAPABILITY_MAJOR, device) * 10
                    + loaded.result(loaded.deviceGetAttribute, COMPUTE_CAPABILITY_MINOR, device));
            Optional<Card> card = Nvrtc.installed(major)
                    .flatMap(nvrtc ->
                            nvrtc.outputFor(architecture).map(output -> new Card(device, info, nvrtc, output)).stream())
                    .findFirst();
            if (card.isPresent()) {
                cards.add(card.get());
            } else {
                missing = "there is an NVIDIA driver but no NVRTC (" + OperatingSystem.pick("libnvrtc", "nvrtc64")
                        + ") that compiles for " + info.name() + " (sm_"
                        + architecture
                        + "); install the CUDA " + (architecture < TURING ? Math.min(major, 12) : major)
                        + " toolkit, and set CUDA_HOME if it is not under " + Nvrtc.TOOLKITS;
            }
        }
        return new Survey(cards.stream().map(Card::info).toList(), missing, !missing.isEmpty());
    }

    private static DeviceInfo describe(CudaDriver driver, long device, int index, String release) {
        try (Scratch scratch = new Scratch()) {
            MemorySegment name = scratch.buffer(256);
            driver.check(driver.deviceGetName.call(name.address(), name.byteSize(), device));
            long memory = driver.result(driver.deviceTotalMem, device, 0);
            return new DeviceInfo(DeviceKind.CUDA, index, name.getString(0), "NVIDIA", release, true, false, memory);
        }
    }
}
