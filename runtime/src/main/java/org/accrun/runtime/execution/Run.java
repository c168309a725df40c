package org.accrun.runtime.execution;

import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.directive.Sites;
import org.accrun.runtime.region.HostProgram;
import org.accrun.runtime.report.Messages;
import org.accrun.runtime.report.Report;
import org.accrun.runtime.selection.Backends;
import org.accrun.runtime.selection.Devices;
import org.accrun.runtime.selection.RuntimeOptions;

/** What all threads of one program share. */
public record Run(
        RuntimeOptions options,
        Messages messages,
        Report report,
        Sites sites,
        Devices devices,
        HostProgram program,
        Regions regions,
        Errands errands) {
    public static Run of(
            RuntimeOptions options, Backends backends, IntFunction<Regions.Code> code, Consumer<Diagnostic> user) {
        Messages messages = new Messages(user, options.strict());
        Report report = new Report();
        Devices devices = new Devices(options, backends, messages);
        HostProgram program = new HostProgram(messages, devices.declarations(), devices.allocations(), devices.pace());
        return new Run(
                options,
                messages,
                report,
                new Sites(report, messages),
                devices,
                program,
                new Regions(code, report),
                new Errands());
    }

    /** Waits for the synchronous work that is still running. */
    public void catchUp() {
        for (DataEnvironment device : devices.inUse()) {
            device.catchUp();
        }
    }
}
