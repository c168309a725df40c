package org.accrun.launcher;

import java.util.Iterator;
import java.util.List;

/** What a shell offers after {@code --device}. */
final class DeviceKinds implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
        return List.of("auto", "tornado", "cuda", "opencl", "multicore", "host").iterator();
    }
}
