package org.accrun.frontend.host;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmType;

/** Defines the intrinsics that the optimiser makes for integers of any width, which Sulong lacks and C cannot spell. */
final class IntegerIntrinsics {
    private static final Pattern LACKING = Pattern.compile(
            "@llvm\\.(?:([su]cmp)\\.i\\d+|([su]m(?:in|ax)|abs|u(?:add|sub)\\.sat|fsh[lr]|ct(?:pop|lz|tz))(?!\\.i(?:8|16|32|64)$))\\.i(\\d+)");

    private IntegerIntrinsics() {}

    static boolean defines(String intrinsic) {
        return LACKING.matcher(intrinsic).matches();
    }

    static String definition(LlvmFunction intrinsic, String name) {
        Matcher parts = LACKING.matcher(intrinsic.name());
        if (!parts.matches()) {
            throw new IllegalArgumentException(intrinsic.name());
        }
        String operation = parts.group(1) == null ? parts.group(2) : parts.group(1);
        List<LlvmType> types = intrinsic.signature().types();
        String parameters = IntStream.range(1, types.size())
                .mapToObj(i -> types.get(i) + " %" + (char) ('a' + i - 1))
                .collect(Collectors.joining(", "));
        String body = body(operation)
                .replace("SIGN", operation.substring(0, 1))
                .replace("RESULT", types.getFirst().toString())
                .replace("TYPE", "i" + parts.group(3))
                .replace("BITS", parts.group(3));
        return "define internal " + types.getFirst() + " " + name + "(" + parameters + ") {\n" + body + "\nret "
                + types.getFirst() + " %r\n}\n";
    }

    /** It computes {@code %r} from {@code %a}, {@code %b} and {@code %c}. */
    private static String body(String operation) {
        return switch (operation) {
            case "scmp", "ucmp" -> """
        %less = icmp SIGNlt TYPE %a, %b
        %unequal = icmp ne TYPE %a, %b
        %otherwise = zext i1 %unequal to RESULT
        %r = select i1 %less, RESULT -1, RESULT %otherwise""";
            case "smin", "umin" -> "%first = icmp SIGNlt TYPE %a, %b\n%r = select i1 %first, TYPE %a, TYPE %b";
            case "smax", "umax" -> "%first = icmp SIGNgt TYPE %a, %b\n%r = select i1 %first, TYPE %a, TYPE %b";
            case "abs" -> """
        %negative = icmp slt TYPE %a, 0
        %opposite = sub TYPE 0, %a
        %r = select i1 %negative, TYPE %opposite, TYPE %a""";
            case "uadd.sat" -> """
        %sum = add TYPE %a, %b
        %wraps = icmp ult TYPE %sum, %a
        %r = select i1 %wraps, TYPE -1, TYPE %sum""";
            case "usub.sat" -> """
        %difference = sub TYPE %a, %b
        %wraps = icmp ult TYPE %a, %b
        %r = select i1 %wraps, TYPE 0, TYPE %difference""";
            case "fshl", "fshr" ->
                """
        %by = urem TYPE %c, BITS
        %rest = sub TYPE BITS, %by
        %high = shl TYPE %a, LEFT
        %low = lshr TYPE %b, RIGHT
        %both = or TYPE %high, %low
        %none = icmp eq TYPE %by, 0
        %r = select i1 %none, TYPE KEPT, TYPE %both""".replace("LEFT", operation.equals("fshl") ? "%by" : "%rest")
                        .replace("RIGHT", operation.equals("fshl") ? "%rest" : "%by")
                        .replace("KEPT", operation.equals("fshl") ? "%a" : "%b");
            default -> counting(operation);
        };
    }

    /** Steps until no bit is left. The zeros at one end are what the steps that push bits out at the other have not counted. */
    private static String counting(String operation) {
        return """
        start:
        br label %test
        test:
        %left = phi TYPE [%a, %start], [%next, %step]
        %count = phi TYPE [0, %start], [%more, %step]
        %done = icmp eq TYPE %left, 0
        br i1 %done, label %end, label %step
        step:
        %more = add TYPE %count, 1
        """
                + switch (operation) {
                    case "ctpop" -> "%below = sub TYPE %left, 1\n%next = and TYPE %left, %below";
                    case "ctlz" -> "%next = lshr TYPE %left, 1";
                    default -> "%next = shl TYPE %left, 1";
                }
                + "\nbr label %test\nend:\n%r = " + (operation.equals("ctpop") ? "add TYPE 0" : "sub TYPE BITS")
                + ", %count";
    }
}
