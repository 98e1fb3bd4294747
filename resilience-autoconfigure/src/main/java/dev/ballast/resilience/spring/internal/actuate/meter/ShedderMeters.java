package dev.ballast.resilience.spring.internal.actuate.meter;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.internal.pipeline.EntryStage;
import dev.ballast.resilience.internal.pipeline.ObserveMode;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.stream.Stream;

/** The meters of load shedding at the server's entry. */
final class ShedderMeters {

    private ShedderMeters() {}

    static void bind(Shedder shedder, MeterRegistry registry) {
        Gauge.builder("resilience.shedding.limit", shedder, Shedder::limit)
                .description("Requests that may run at once")
                .register(registry);
        Gauge.builder("resilience.shedding.in.flight", shedder, Shedder::inFlight)
                .description("Requests that run now")
                .register(registry);
        Gauge.builder("resilience.shedding.queued", shedder, Shedder::queued)
                .description("Requests that wait to run")
                .register(registry);
        for (Importance importance : Importance.values()) {
            FunctionCounter.builder("resilience.shed", shedder, known -> known.shed(importance))
                    .description("Requests refused at the server's entry")
                    .tag("importance", importance.name())
                    .register(registry);
        }
        if (shedder.observes()) {
            bindObserved(shedder, registry);
        }
    }

    private static void bindObserved(Shedder shedder, MeterRegistry registry) {
        // No dependency's policies count this action, so one that is called "server" has other meters.
        FunctionCounter.builder(
                        "resilience.observed",
                        shedder,
                        known -> Stream.of(Importance.values())
                                .mapToLong(known::wouldHaveShed)
                                .sum())
                .description(ObserveMode.METER)
                .tags("dependency", "server", "action", EntryStage.SHED)
                .register(registry);
        for (Importance importance : Importance.values()) {
            FunctionCounter.builder("resilience.shedding.observed", shedder, known -> known.wouldHaveShed(importance))
                    .description("Requests that would have been refused at the server's entry")
                    .tag("importance", importance.name())
                    .register(registry);
        }
    }
}
