package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.property;

import io.micrometer.core.instrument.MeterRegistry;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Load shedding. Each experiment sends a second request while a first one holds a slot. */
final class SheddingChecks {
    private SheddingChecks() {}

    static List<Check> all() {
        return List.of(
                property("resilience.shedding.enabled", "true")
                        .in(Group.REAL_THREADS)
                        .eventually()
                        .changes(SheddingChecks::statusOfASecondRequest, "200", "503"),
                property("resilience.shedding.max-concurrent", "1")
                        .in(Group.SHEDDING)
                        .eventually()
                        .changes(SheddingChecks::statusOfASecondRequest, "200", "503"),
                property("resilience.shedding.max-queue-age", "0")
                        .in(Group.ONE_SLOT)
                        .eventually()
                        .changes(SheddingChecks::aRequestGetsASlotThatIsFreeSoon, true, false),
                property("resilience.shedding.trusted-callers", List.of("10.0.0.0/8", "127.0.0.0/8"))
                        .in(Group.ONE_SLOT)
                        .eventually()
                        .changes(subject -> shedAs(subject, "X-Priority"), List.of("normal"), List.of("background")),
                property("resilience.shedding.priority-header", "X-Importance")
                        .in(Group.SLOW_REDIS)
                        .eventually()
                        .changes(subject -> shedAs(subject, "X-Importance"), List.of("normal"), List.of("background")));
    }

    private static String statusOfASecondRequest(Subject subject) {
        Application application = subject.application();
        return application
                .page(() -> String.valueOf(application.get("/ping").statusCode()))
                .body();
    }

    /** Tries three times, since a busy machine may free the slot too late. */
    private static boolean aRequestGetsASlotThatIsFreeSoon(Subject subject) {
        return IntStream.range(0, 3).anyMatch(attempt -> statusWhenTheSlotIsFreeSoon(subject) == 200);
    }

    /** The first request ends 50 ms after the second has been sent. */
    private static int statusWhenTheSlotIsFreeSoon(Subject subject) {
        Application application = subject.application();
        AtomicReference<CompletableFuture<HttpResponse<String>>> second = new AtomicReference<>();
        application.page(() -> {
            second.set(application.send("GET", "/ping", ""));
            second.get()
                    .copy()
                    .completeOnTimeout(null, 50, TimeUnit.MILLISECONDS)
                    .join();
            return "ok";
        });
        return second.get() == null ? 0 : second.get().join().statusCode();
    }

    /** The importance with which a request is refused that calls itself background work in this header. */
    private static List<String> shedAs(Subject subject, String header) {
        Application application = subject.application();
        Map<String, Double> before = refusals(application);
        application.page(() -> application.get("/ping", header, "background").body());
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
