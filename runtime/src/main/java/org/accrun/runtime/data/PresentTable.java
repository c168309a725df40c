package org.accrun.runtime.data;

/** Mappings, found from either side. */
public final class PresentTable {
    private final MappingIndex host = new MappingIndex(false);
    private final MappingIndex device = new MappingIndex(true);

    public MappingIndex host() {
        return host;
    }

    public MappingIndex device() {
        return device;
    }

    public void add(Mapping mapping) {
        host.add(mapping);
        device.add(mapping);
    }

    public void remove(Mapping mapping) {
        host.remove(mapping);
        device.remove(mapping);
    }
}
