package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.property;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.overload.limit.CallKind;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.time.Nanos;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Load shedding. Each experiment sends a second request while a first one holds a slot. */
final class SheddingChecks {
    private SheddingChecks() {}

    static List<Check> all() {
        return List.of(
                property("resilience.shedding.enabled", "true")
                        .in(Group.REAL_THREADS)
                        .changes(SheddingChecks::statusOfASecondRequest, "200", "503"),
                property("resilience.shedding.max-concurrent", "1")
                        .in(Group.SHEDDING)
                        .changes(SheddingChecks::statusOfASecondRequest, "200", "503"),
                property("resilience.shedding.observe", "true")
                        .in(Group.FULL_SERVER)
                        .changes(SheddingChecks::statusOfASecondRequest, "503", "200"),
                property("resilience.shedding.max-queue-age", "0")
                        .in(Group.ONE_SLOT)
                        .changes(SheddingChecks::aSecondRequestMayWait, "true", "false"),
                property("resilience.shedding.trusted-callers", List.of("10.0.0.0/8", "127.0.0.0/8"))
                        .in(Group.ONE_SLOT)
                        .changes(subject -> shedAs(subject, "X-Priority"), List.of("normal"), List.of("background")),
                property("resilience.shedding.priority-header", "X-Importance")
                        .in(Group.SLOW_REDIS)
                        .changes(subject -> shedAs(subject, "X-Importance"), List.of("normal"), List.of("background")));
    }

    private static String statusOfASecondRequest(Subject subject) {
        Application application = subject.application();
        return whileASlotIsHeld(
                application, () -> String.valueOf(application.get("/ping").statusCode()));
    }

    /** Asks the application's shedder, since a real request leaves the queue after 100 ms and could be missed. */
    private static String aSecondRequestMayWait(Subject subject) {
        Application application = subject.application();
        return whileASlotIsHeld(application, () -> {
            Admission second = application
                    .bean(Shedder.class)
                    .admit(Importance.NORMAL, new CallKind(), application.time().nanoTime(), Nanos.FOREVER);
            if (second instanceof PermitWait wait) {
                wait.finish();
            }
            return String.valueOf(second instanceof PermitWait);
        });
    }

    /** A slot is freed just after its response is sent, so this first waits until earlier requests have left. */
    private static String whileASlotIsHeld(Application application, Callable<String> work) {
        Gauge inFlight = application
                .bean(MeterRegistry.class)
                .find("resilience.shedding.in.flight")
                .gauge();
        Waiting.patiently().until(() -> inFlight == null || inFlight.value() == 0);
        return application.page(work).body();
    }

    /** The importance with which a request is refused that calls itself background work in this header. */
    private static List<String> shedAs(Subject subject, String header) {
        Application application = subject.application();
        Map<String, Double> before = refusals(application);
        whileASlotIsHeld(
                application,
                () -> application.get("/ping", header, "background").body());
        return refusals(application).entrySet().stream()
                .filter(count -> count.getValue() > before.get(count.getKey()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Map<String, Double> refusals(Application application) {
        return application.bean(MeterRegistry.class).get("resilience.shed").functionCounters().stream()
                .collect(Collectors.toMap(
                        counter -> counter.getId().getTag("importance").toLowerCase(Locale.ROOT),
                        counter -> counter.count()));
    }
}
