package org.accrun.language;

import com.oracle.truffle.api.Option;
import com.oracle.truffle.api.TruffleLanguage.Env;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.launch.Tuning;
import org.accrun.runtime.report.Report;
import org.accrun.runtime.selection.RuntimeOptions;
import org.accrun.tools.check.CheckedPart;
import org.accrun.tools.profile.Timing;
import org.accrun.tools.run.Settings;
import org.graalvm.options.OptionCategory;
import org.graalvm.options.OptionKey;
import org.graalvm.options.OptionStability;
import org.graalvm.options.OptionType;
import org.graalvm.options.OptionValues;

/** The polyglot options, such as {@code openacc.Device}. */
@Option.Group("openacc")
final class OpenAccOptions {
    @Option(
            help = "Where regions run, as --device takes it. The default is ACC_DEVICE_TYPE, or else multicore.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<String> Device = new OptionKey<>("");

    @Option(
            help = "The most threads that multicore uses; 0 is no limit.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Integer> Cores = new OptionKey<>(0, new OptionType<>("COUNT", OpenAccOptions::count));

    @Option(
            help = "The most memory that is taken of each device, such as 512M or 2G; 0 is no limit.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Long> DeviceMemory = new OptionKey<>(0L, new OptionType<>("SIZE", OpenAccOptions::bytes));

    @Option(
            help = "Time regions and transfers for the profile object.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Boolean> Timing = new OptionKey<>(false);

    @Option(
            help = "What goes beyond the specification is an error.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Boolean> Strict = new OptionKey<>(false);

    @Option(
            help = "Data moves when a clause or a region says so, and not when it is needed.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<Boolean> EagerCopies = new OptionKey<>(false);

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
            help = "The files, or FILE:LINE of regions, that the check is limited to, separated by commas.",
            category = OptionCategory.USER,
            stability = OptionStability.STABLE)
    static final OptionKey<String> CheckOnly = new OptionKey<>("");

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

    static Settings settings(Env env) {
        OptionValues options = env.getOptions();
        return new Settings(
                forRuntime(env),
                new CheckedPart(options.get(Check), options.get(CheckOnly)),
                options.get(Profile),
                options.get(Timing),
                options.get(Report),
                options.get(Html),
                options.get(Trace));
    }

    private static RuntimeOptions forRuntime(Env env) {
        OptionValues options = env.getOptions();
        return new RuntimeOptions(
                options.hasBeenSet(Device)
                                || !env.getEnvironment()
                                        .getOrDefault("ACC_DEVICE_TYPE", "")
                                        .isBlank()
                        ? options.get(Device)
                        : "multicore",
                options.get(Strict),
                options.get(EagerCopies),
                Settings.kernelCache(),
                options.get(FastMath),
                options.get(HotLaunches),
                options.get(HotWork),
                Settings.tuning(options.get(Tune)),
                new RuntimeOptions.Limits(options.get(Cores), options.get(DeviceMemory)),
                env.getEnvironment());
    }

    private static int count(String text) {
        if (!text.matches("\\d{1,6}")) {
            throw new IllegalArgumentException("openacc.Cores: '" + text + "' is not a number such as 4");
        }
        return Integer.parseInt(text);
    }

    private static long bytes(String text) {
        Matcher size =
                Pattern.compile("(?i)(\\d+(?:\\.\\d+)?) ?(?:([KMGT])i?)?B?").matcher(text);
        if (!size.matches()) {
            throw new IllegalArgumentException("openacc.DeviceMemory: '" + text + "' is not a size such as 512M or 2G");
        }
        int power = size.group(2) == null ? 0 : 1 + "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT));
        return (long) Math.ceil(Math.scalb(Double.parseDouble(size.group(1)), 10 * power));
    }
}
