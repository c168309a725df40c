package org.accrun.tools.view;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.LoopVerdict;
import org.accrun.compiler.schedule.Verdicts;
import org.accrun.tools.advice.Advice;
import org.accrun.tools.advice.HotHostLoops;
import org.accrun.tools.profile.CopyProfile;
import org.accrun.tools.profile.NestProfile;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.RegionProfile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Remark;

/** What a profile has to say about each line. */
public final class ProfileRemarks {
    private ProfileRemarks() {}

    public static List<Remark> of(Profile profile, List<Advice> advised) {
        List<Remark> remarks = new ArrayList<>();
        for (RegionProfile region : profile.regions()) {
            remarks.add(new Remark(
                    region.position,
                    Remark.Kind.TIME,
                    Figures.time(region.seconds()) + " in " + region.reached() + " launches"
                            + (region.hostLaunches() > 0
                                    ? ", " + region.hostLaunches() + " of them on the host"
                                    : "")));
            for (NestProfile nest : region.nests()) {
                remarks.add(new Remark(
                        nest.position,
                        Remark.Kind.TIME,
                        Figures.time(nest.seconds() / nest.main.count()) + " each"
                                + (nest.hasRates()
                                        ? ", at " + Figures.rounded(nest.bytes() / nest.seconds() / 1e9)
                                                + " GB/s and "
                                                + Figures.rounded(nest.operations() / nest.seconds() / 1e9)
                                                + " GFLOP/s"
                                        : "")));
                for (LoopVerdict verdict :
                        Verdicts.of(nest.parallelism(), nest.schedule()).loops()) {
                    remarks.add(new Remark(
                            verdict.position(),
                            verdict.parallel() ? Remark.Kind.PARALLEL : Remark.Kind.IN_ORDER,
                            verdict.reason()));
                }
            }
        }
        for (CopyProfile copy : profile.copies()) {
            remarks.add(new Remark(
                    copy.position,
                    Remark.Kind.TIME,
                    Figures.time(copy.timing().seconds()) + " to copy `" + copy.variable + "` to the "
                            + (copy.toDevice ? "device " : "host ")
                            + (copy.timing().count() == 1
                                    ? "once"
                                    : copy.timing().count() + " times")));
        }
        HotHostLoops.nests(profile)
                .forEach((loop, seconds) ->
                        remarks.add(new Remark(loop.position(), Remark.Kind.HOST, Figures.time(seconds))));
        for (Advice advice : advised) {
            remarks.add(new Remark(advice.position(), Remark.Kind.SLOW, advice.problem()));
            remarks.add(new Remark(
                    advice.position(),
                    Remark.Kind.TRY,
                    advice.remedy() + (advice.paste().isEmpty() ? "" : ": `" + advice.paste() + "`")));
        }
        remarks.removeIf(remark -> remark.position().line() == 0);
        return remarks;
    }
}
