package dev.ballast.resilience.internal.scope;

import dev.ballast.resilience.Dimension;
import org.jspecify.annotations.Nullable;

/**
 * One use of a fallback or stale value, a note by the application, or one that a dependency has reported of itself.
 *
 * @param dependency absent in a note by the application
 * @param cause a word from a fixed set: see {@code Failure#cause()}, and {@code application} and {@code downstream}
 * @param stopReason why retrying stopped, if the method retries
 * @param drill whether a drill was running on the dependency
 * @param excused whether only a deadline that the remote caller set led to it
 * @param origin another dependency, called inside this one's call, whose failure that passed on
 */
public record Degradation(
        String reason,
        @Nullable String dependency,
        Dimension dimension,
        String cause,
        @Nullable String stopReason,
        boolean drill,
        boolean excused,
        @Nullable String origin) {

    /** The cause of one that a dependency has reported of itself. */
    public static final String DOWNSTREAM = "downstream";

    public Degradation(
            String reason,
            @Nullable String dependency,
            Dimension dimension,
            String cause,
            @Nullable String stopReason,
            boolean drill,
            boolean excused) {
        this(reason, dependency, dimension, cause, stopReason, drill, excused, null);
    }

    /** A dependency has answered, and has said that its answer is degraded. */
    public static Degradation reportedBy(String dependency, String reason) {
        return new Degradation(reason, dependency, Dimension.COMPLETENESS, DOWNSTREAM, null, false, false);
    }

    public boolean downstream() {
        return cause.equals(DOWNSTREAM);
    }

    public static Degradation noted(String reason, Dimension dimension) {
        return new Degradation(reason, null, dimension, "application", null, false, false);
    }
}
