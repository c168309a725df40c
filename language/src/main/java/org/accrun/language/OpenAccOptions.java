package org.accrun.language;

import com.oracle.truffle.api.Option;
import com.oracle.truffle.api.TruffleLanguage.Env;
import java.util.Locale;
import org.accrun.frontend.Frontend;
import org.accrun.runtime.RuntimeOptions;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.launch.Tuning;
import org.graalvm.options.OptionCategory;
import org.graalvm.options.OptionKey;
import org.graalvm.options.OptionStability;
import org.graalvm.options.OptionType;
import org.graalvm.options.OptionValues;

/** The polyglot options, such as {@code openacc.Device}. */
@Option.Group("openacc")
final class OpenAccOptions {
    @Option(
            help = "Where regions run, as --device takes it.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<String> Device = new OptionKey<>("");

    @Option(
            help = "What goes beyond the specification is an error.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Boolean> Strict = new OptionKey<>(false);

    @Option(
            help = "Results may be looser than IEEE 754 and libm give.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Boolean> FastMath = new OptionKey<>(false);

    @Option(
            help = "The file that receives the report.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<String> Report = new OptionKey<>("");

    @Option(
            help = "Under auto, a region moves to the device after this many launches.",
            category = OptionCategory.EXPERT,
            stability = OptionStability.STABLE)
    static final OptionKey<Long> HotLaunches = new OptionKey<>(RuntimeOptions.DEFAULT_HOT_LAUNCHES);

    @Option(
            help = "Under auto, a region moves to the device after this many operations.",
            category = OptionCategory.EXPERT,
            stability = OptionStability.STABLE)
    static final OptionKey<Long> HotWork = new OptionKey<>(RuntimeOptions.DEFAULT_HOT_WORK);

    @Option(
            help =
                    "The program is all that this JVM runs: its signals are caught, and a stop on any thread ends the JVM.",
            category = OptionCategory.EXPERT,
            stability = OptionStability.STABLE)
    static final OptionKey<Boolean> OwnsProcess = new OptionKey<>(false);

    @Option(
            help = "When schedules are chosen by measurement: auto, now or off.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Tuning.Mode> Tune = new OptionKey<>(
            Tuning.Mode.AUTO, new OptionType<>("WHEN", word -> Tuning.Mode.valueOf(word.toUpperCase(Locale.ROOT))));

    @Option(
            help = "How many launches of each region are checked, as --check does; 0 turns the check off.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Long> Check = new OptionKey<>(0L);

    @Option(
            help = "Print where the time went, with advice.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Boolean> Profile = new OptionKey<>(false);

    @Option(
            help = "The file that receives the profile as a page.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<String> Html = new OptionKey<>("");

    @Option(
            help = "The file that receives a trace for Perfetto.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<String> Trace = new OptionKey<>("");

    @Option(
            help = "The polyglot bindings hold what accrun explore asks of the run.",
            category = OptionCategory.INTERNAL,
            stability = OptionStability.STABLE)
    static final OptionKey<Boolean> Attached = new OptionKey<>(false);

    private OpenAccOptions() {}

    static RuntimeOptions forRuntime(Env env) {
        OptionValues options = env.getOptions();
        return new RuntimeOptions(
                options.get(Device),
                options.get(Strict),
                Frontend.cacheDirectory().resolve("kernels"),
                options.get(FastMath),
                options.get(HotLaunches),
                options.get(HotWork),
                new Tuning(options.get(Tune), Frontend.cacheDirectory().resolve("schedules")),
                env.getEnvironment());
    }
}
