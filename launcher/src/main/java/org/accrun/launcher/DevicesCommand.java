package org.accrun.launcher;

import org.graalvm.polyglot.Context;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code accrun devices}. */
@Command(name = "devices", description = "List the devices here, what is missing, and how to get it.")
final class DevicesCommand implements Runnable {
    @Mixin
    HelpOption help = new HelpOption();

    @Override
    public void run() {
        try (Context context =
                Context.newBuilder("openacc", "llvm").allowAllAccess(true).build()) {
            System.out.println(context.getBindings("openacc")
                    .getMember("devices")
                    .asString()
                    .stripTrailing());
        }
    }
}
