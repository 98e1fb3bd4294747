package dev.ballast.resilience.internal.ledger.slo;

import dev.ballast.resilience.internal.time.Nanos;

/**
 * What "the last minute" is: six steps of ten seconds, and the one now running. The instance and all its routes step
 * together, so that their counts agree.
 *
 * @param origin when the first step began
 */
public record MinuteSteps(long origin) {

    static final long STEP = 10 * Nanos.SECOND;
    static final int STEPS_A_MINUTE = 6;

    /** When the step that holds this time began. */
    public long stepStart(long time) {
        return time - Math.floorMod(time - origin, STEP);
    }

    public long minuteStart(long now) {
        return stepStart(now) - STEPS_A_MINUTE * STEP;
    }
}
