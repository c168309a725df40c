package org.accrun.tools.view;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import org.accrun.tools.profile.NestProfile;
import org.accrun.tools.profile.Peak;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.source.Figures;

/** Each kernel's arithmetic rate over its operations per byte, under the roof that the device's peaks make, as SVG. */
final class RooflinePicture {
    private static final double LEFT = 60;
    private static final double WIDTH = 470;
    private static final double TOP = 14;
    private static final double HEIGHT = 230;

    private static final int MOST_LABELS = 4;

    private final int leastX;
    private final int mostX;
    private final int leastY;
    private final int mostY;

    private RooflinePicture(Peak peak, List<NestProfile> nests) {
        double top = Math.max(peak.floatOperations(), peak.doubleOperations());
        var intensities = DoubleStream.concat(
                        DoubleStream.of(0.1, 2 * top / peak.bytes()),
                        nests.stream().mapToDouble(RooflinePicture::intensity))
                .summaryStatistics();
        var rates = DoubleStream.concat(
                        DoubleStream.of(2 * top / 1e9), nests.stream().mapToDouble(RooflinePicture::rate))
                .summaryStatistics();
        leastX = (int) Math.floor(Math.log10(intensities.getMin() / 1.5));
        mostX = (int) Math.ceil(Math.log10(intensities.getMax()));
        leastY = (int) Math.floor(Math.log10(Math.min(rates.getMin(), peak.bytes() / 1e9 * Math.pow(10, leastX))));
        mostY = (int) Math.ceil(Math.log10(rates.getMax()));
    }

    static Markup of(Profile profile) {
        Markup markup = new Markup();
        profile.peaks().forEach((device, peak) -> {
            List<NestProfile> nests = profile.nests().stream()
                    .filter(nest ->
                            nest.device.equals(device) && nest.hasRates() && nest.operations() > 0 && nest.bytes() > 0)
                    .toList();
            markup.add("{}", new RooflinePicture(peak, nests).draw(peak, nests));
        });
        return markup.add(
                profile.peaks().isEmpty()
                        ? "<p>No kernel ran on a device whose peak is known.</p>"
                        : "<p class=small>Kernels without floating-point arithmetic, or whose loops depend on data, are left out. One whose data fits in a cache may lie above the roof.</p>");
    }

    private static double intensity(NestProfile nest) {
        return nest.operations() / nest.bytes();
    }

    private static double rate(NestProfile nest) {
        return nest.operations() / nest.seconds() / 1e9;
    }

    private Markup draw(Peak peak, List<NestProfile> nests) {
        Markup svg = new Markup()
                .add("<svg viewBox=\"0 0 {} {}\" role=img aria-label=roofline>", LEFT + WIDTH + 20, TOP + HEIGHT + 40);
        for (int power = leastX; power <= mostX; power++) {
            double x = x(Math.pow(10, power));
            svg.add(
                    "<path class=grid d=\"M{} {}v{}\"/><text class=tick x={} y={}>{}</text>",
                    x,
                    TOP,
                    HEIGHT,
                    x,
                    TOP + HEIGHT + 15,
                    decade(power));
        }
        for (int power = leastY; power <= mostY; power++) {
            double y = y(Math.pow(10, power));
            svg.add(
                    "<path class=grid d=\"M{} {}h{}\"/><text text-anchor=end x={} y={}>{}</text>",
                    LEFT,
                    y,
                    WIDTH,
                    LEFT - 5,
                    y + 4,
                    decade(power));
        }
        svg.add("<text class=tick x={} y={}>operations per byte</text>", LEFT + WIDTH / 2, TOP + HEIGHT + 34);
        svg.add("<text class=tick transform=\"translate(11 {}) rotate(-90)\">GFLOP/s</text>", TOP + HEIGHT / 2);
        for (boolean doubles : List.of(false, true)) {
            double roof = peak.operations(doubles) / 1e9;
            double least = Math.pow(10, leastX);
            if (roof > 0) {
                svg.add(
                        "<path class=roof d=\"M{} {}L{} {}H{}\"/><text text-anchor=end x={} y={}>{}: {}</text>",
                        LEFT,
                        y(least * peak.bytes() / 1e9),
                        x(roof * 1e9 / peak.bytes()),
                        y(roof),
                        LEFT + WIDTH,
                        LEFT + WIDTH - 4,
                        y(roof) + (peak.operations(doubles) < peak.operations(!doubles) ? 14 : -5),
                        doubles ? "double" : "float",
                        Figures.rounded(roof));
            }
        }
        nests.stream()
                .sorted(Comparator.comparingDouble(NestProfile::seconds).reversed())
                .limit(MOST_LABELS)
                .forEach(nest -> svg.add(
                        "<text x={} y={}>line {}</text>",
                        x(intensity(nest)) + 8,
                        y(rate(nest)) + 12,
                        nest.position.line()));
        for (NestProfile nest : nests) {
            svg.add(
                    "<circle class=kernel cx={} cy={} r=5><title>{}: {} GFLOP/s</title></circle>",
                    x(intensity(nest)),
                    y(rate(nest)),
                    Figures.place(nest.position),
                    Figures.rounded(rate(nest)));
        }
        return svg.add("</svg>");
    }

    private double x(double intensity) {
        return LEFT + WIDTH * (Math.log10(intensity) - leastX) / (mostX - leastX);
    }

    private double y(double rate) {
        return TOP + HEIGHT * (mostY - Math.log10(rate)) / (mostY - leastY);
    }

    private static String decade(int power) {
        return BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString();
    }
}
