package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.DependencyHealth;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import dev.ballast.resilience.spring.internal.actuate.status.DegradationsEndpoint;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ledger's episodes, read once for a refresh. The page gets an excerpt, since there may be thousands. */
final class Episodes {
    private static final int MAX_ACTIVE = 60;
    private static final int MAX_OF_A_DEPENDENCY = 5;
    private static final int MAX_RECENT = 6;
    private static final int MAX_ROUTES = 3;

    private final DegradationsEndpoint endpoint;
    private final Ledger ledger;
    private final Instant now;
    private final List<Episode> degraded;
    private final List<Episode> failing;
    private final Map<String, List<Episode>> byDependency;

    Episodes(Engine engine, Instant now) {
        this.now = now;
        endpoint = new DegradationsEndpoint(engine);
        ledger = engine.ledger();
        degraded = ledger.active();
        failing = ledger.failing().active();
        byDependency = Stream.concat(failing.stream(), degraded.stream())
                .filter(episode -> episode.dependency() != null)
                .collect(Collectors.groupingBy(episode -> Objects.requireNonNull(episode.dependency())));
    }

    String conditionOf(DependencyState dependency, DependencyHealth.Status status) {
        return Condition.of(dependency, status, byDependency.getOrDefault(dependency.name(), List.of()), now);
    }

    JsonFields describe() {
        List<JsonFields> shownDegraded = excerpt(fairShare(), MAX_ACTIVE, endpoint::describe);
        List<JsonFields> shownFailing = excerpt(liveFirst(failing), MAX_ACTIVE, endpoint::describeFailing);
        return new JsonFields()
                .with("active", shownDegraded)
                .with("recent", excerpt(ledger.recent().stream(), MAX_RECENT, endpoint::describe))
                .with("failing", shownFailing)
                .with(
                        "recentFailing",
                        excerpt(ledger.failing().recent().stream(), MAX_RECENT, endpoint::describeFailing))
                .with("leftOut", degraded.size() + failing.size() - shownDegraded.size() - shownFailing.size());
    }

    /** One dependency that passes on many reasons must not crowd out the others, nor those its own failure. */
    private Stream<Episode> fairShare() {
        Map<String, Integer> taken = new HashMap<>();
        List<Episode> ownFirst = degraded.stream()
                .sorted(Comparator.comparing(Condition::isPassedOn))
                .toList();
        return liveFirst(ownFirst)
                .filter(episode -> episode.dependency() == null
                        || taken.merge(episode.dependency(), 1, Integer::sum) <= MAX_OF_A_DEPENDENCY);
    }

    private static Stream<Episode> liveFirst(List<Episode> episodes) {
        return episodes.stream().sorted(Comparator.comparing(episode -> episode.noCallsSince() != null));
    }

    private List<JsonFields> excerpt(Stream<Episode> episodes, int most, Function<Episode, JsonFields> describe) {
        return episodes.limit(most)
                .map(episode -> describe.apply(episode)
                        .with(
                                "routes",
                                episode.routes().stream().limit(MAX_ROUTES).toList())
                        .with("moreRoutes", Math.max(0, episode.routes().size() - MAX_ROUTES))
                        .with("routesAreCut", episode.routes().size() == Episode.MAX_ROUTES)
                        .with("recovering", Condition.isRecovering(episode, now)))
                .toList();
    }
}
