package org.accrun.backend.driver;

import java.io.File;

/** Drivers have the same functions on Linux and on Windows, under other file names and in other places. */
public final class OperatingSystem {
    private OperatingSystem() {}

    public static <T> T pick(T linux, T windows) {
        return File.separatorChar == '/' ? linux : windows;
    }
}
