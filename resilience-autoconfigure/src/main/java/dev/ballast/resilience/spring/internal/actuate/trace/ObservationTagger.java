package dev.ballast.resilience.spring.internal.actuate.trace;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.spring.internal.actuate.report.DisplayText;
import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.util.StringUtils;

/** Marks the observation that is current where a call is made. The key values have high cardinality, so no meter gets them. */
final class ObservationTagger implements CallListener {
    static final String EVENT = "ballast-event.";

    private static final String DEGRADED = "resilience.degraded";
    private static final int MAX_REASONS = 64;

    private final ObservationRegistry registry;

    ObservationTagger(ObservationRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void retrying(CallSite site, int attempt, long pauseNanos, Failure failure) {
        Observation observation = registry.getCurrentObservation();
        if (observation != null) {
            observation.highCardinalityKeyValue(key(site, "attempts"), Integer.toString(attempt));
            event(observation, "retry", site.dependency() + ": attempt " + attempt);
        }
    }

    @Override
    public void stopped(CallSite site, int attempts, StopReason reason) {
        Observation observation = registry.getCurrentObservation();
        if (observation != null) {
            observation.highCardinalityKeyValue(key(site, "attempts"), Integer.toString(attempts));
            observation.highCardinalityKeyValue(key(site, "retries-stopped"), reason.tag());
            event(observation, "stopped", site.dependency() + ": retries stopped, " + reason.tag());
        }
    }

    @Override
    public void degraded(Degradation degradation) {
        Observation observation = registry.getCurrentObservation();
        if (observation == null) {
            return;
        }
        String reason = DisplayText.line(degradation.reason());
        if (addReason(observation, reason)) {
            event(
                    observation,
                    "degraded",
                    reason + ": degraded " + degradation.dimension() + ", " + degradation.cause()
                            + (degradation.drill() ? " (drill)" : ""));
        }
        if (degradation.drill()) {
            observation.highCardinalityKeyValue("resilience.drill", "true");
        }
    }

    /** Parallel calls of one request share its observation. Returns true for a reason that is new to it. */
    private static boolean addReason(Observation observation, String reason) {
        Observation.Context context = observation.getContext();
        synchronized (context) {
            KeyValue known = context.getHighCardinalityKeyValue(DEGRADED);
            String reasons = known == null ? "" : known.getValue() + ",";
            if (("," + reasons).contains("," + reason + ",")
                    || StringUtils.countOccurrencesOf(reasons, ",") >= MAX_REASONS) {
                return false;
            }
            observation.highCardinalityKeyValue(DEGRADED, reasons + reason);
            return true;
        }
    }

    private static String key(CallSite site, String what) {
        return "resilience." + site.dependency() + "." + what;
    }

    private static void event(Observation observation, String name, String text) {
        observation.event(Observation.Event.of(EVENT + name, text));
    }
}
