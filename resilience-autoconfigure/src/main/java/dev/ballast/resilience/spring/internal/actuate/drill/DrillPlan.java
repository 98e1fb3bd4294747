package dev.ballast.resilience.spring.internal.actuate.drill;

import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.spring.internal.actuate.report.DisplayText;
import dev.ballast.resilience.spring.internal.config.properties.SettingValueParser;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A drill that somebody asked for, checked.
 *
 * @param stopAfter the number of failed responses at which it ends, if there is one
 */
record DrillPlan(
        Drill.Fault fault,
        double share,
        Duration delay,
        Duration duration,
        boolean marked,
        @Nullable Integer stopAfter) {
    private static final Duration USUAL_DURATION = Duration.ofMinutes(5);
    private static final int MAX_LENGTH = 64;

    /** Throws {@link IllegalArgumentException}, which names the field, its value and what to write. */
    static DrillPlan parse(DrillRequest request, Duration longest) {
        String fault = request.fault();
        String share = request.share();
        String delay = request.delay();
        String duration = request.duration();
        String marked = request.marked();
        String stopAfter = request.stopAfter();
        if (fault == null) {
            throw new IllegalArgumentException("fault is missing. Use error, latency or off.");
        }
        Drill.Fault kind = read("fault", fault, DrillPlan::fault);
        if (kind == Drill.Fault.LATENCY && delay == null) {
            throw new IllegalArgumentException("delay is missing. A latency drill needs one, such as 2s.");
        }
        Duration pause = delay == null ? Duration.ZERO : read("delay", delay, text -> delay(kind, longest, text));
        return new DrillPlan(
                kind,
                share == null ? 1 : read("share", share, DrillPlan::share),
                kind == Drill.Fault.LATENCY ? pause : Duration.ZERO,
                duration == null
                        ? Collections.min(List.of(USUAL_DURATION, longest))
                        : read("duration", duration, text -> atMost(longest, text)),
                marked != null && read("marked", marked, DrillPlan::flag),
                stopAfter == null ? null : read("stopAfter", stopAfter, DrillPlan::count));
    }

    static Duration positive(String text) {
        Duration duration = SettingValueParser.duration(text);
        if (duration.isNegative() || duration.isZero()) {
            throw new IllegalArgumentException("Use a duration above zero, such as 5m.");
        }
        return duration;
    }

    String faultName() {
        return fault.name().toLowerCase(Locale.ROOT);
    }

    private static Drill.Fault fault(String text) {
        return Arrays.stream(Drill.Fault.values())
                .filter(known -> known.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Use error, latency or off."));
    }

    private static double share(String text) {
        double share = SettingValueParser.ratio(text);
        if (share <= 0 || share > 1) {
            throw new IllegalArgumentException("Use a ratio above 0 and at most 1, such as 0.5.");
        }
        return share;
    }

    /** Strict, since to misread it would strike real users. */
    private static boolean flag(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("Use true or false.");
        }
        return Boolean.parseBoolean(text);
    }

    private static int count(String text) {
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException("Use a whole number above zero, such as 5.");
        }
        return Integer.parseInt(text);
    }

    /** A script may send every field each time, with a delay of zero where it needs none. */
    private static Duration delay(Drill.Fault fault, Duration longest, String text) {
        return fault != Drill.Fault.LATENCY && SettingValueParser.duration(text).isZero()
                ? Duration.ZERO
                : atMost(longest, text);
    }

    private static Duration atMost(Duration longest, String text) {
        Duration duration = positive(text);
        if (duration.compareTo(longest) > 0) {
            throw new IllegalArgumentException("It is longer than " + DisplayText.of(longest)
                    + ". Shorten it, or raise resilience.drills.max-duration.");
        }
        return duration;
    }

    private static <T> T read(String field, String text, Function<String, T> reader) {
        try {
            if (text.length() > MAX_LENGTH) {
                throw new IllegalArgumentException("It is longer than " + MAX_LENGTH + " characters.");
            }
            return reader.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    field + " = \"" + DisplayText.line(text) + "\" is not valid. " + e.getMessage(), e);
        }
    }
}
