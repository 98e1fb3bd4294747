package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.ledger.observation.ListenerList;
import dev.ballast.resilience.internal.ledger.route.Blame;
import dev.ballast.resilience.internal.ledger.route.RouteCounts;
import dev.ballast.resilience.internal.ledger.route.RouteTable;
import dev.ballast.resilience.internal.ledger.slo.ResponseCounts;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Receives every degradation and the outcome of every response. Endpoints, meters and logs read it or listen to it. */
public final class Ledger {
    private final Clock clock;
    private final LedgerSettings settings;
    private final boolean countsCalls;
    private final ResponseCounts responses;
    private final EpisodeTracker episodes;
    private final FailingDependencies failing;
    private final DownstreamReasons downstream = new DownstreamReasons();
    private final ListenerList<LedgerListener> listeners = new ListenerList<>();
    private final ReasonCounts reasons = new ReasonCounts(listeners);
    private final RouteTable routes;
    private final LongAdder excused = new LongAdder();
    private final LongAdder unattributed = new LongAdder();
    // As many as the engine has dependencies.
    private final Map<String, DependencyHealth> health = new ConcurrentHashMap<>();
    private final Predicate<Throwable> fromOutside;
    private volatile Instant since;

    /** Without a timer or a log: the end of a degradation is noticed by the next use or the next reader. */
    public Ledger(Clock clock) {
        this(clock, (delay, task) -> () -> {}, LedgerSettings.DEFAULTS, any -> false);
    }

    public Ledger(Platform platform, LedgerSettings settings, Classifier classifier) {
        this(platform.clock(), platform::upkeepAfter, settings, classifier::comesFromOutside);
        listeners.add(new EpisodeLog());
    }

    private Ledger(Clock clock, Scheduler scheduler, LedgerSettings settings, Predicate<Throwable> fromOutside) {
        this.fromOutside = fromOutside;
        this.clock = clock;
        this.settings = settings;
        this.countsCalls = settings.countsCalls();
        this.since = clock.now();
        this.responses = new ResponseCounts(clock.nanoTime());
        this.routes = new RouteTable(responses.steps(), route -> listeners.tell(LedgerListener::routeAppeared, route));
        this.episodes = tracker(scheduler, LedgerListener::started, LedgerListener::ended);
        this.failing = new FailingDependencies(
                tracker(scheduler, LedgerListener::startedFailing, LedgerListener::endedFailing));
    }

    private EpisodeTracker tracker(
            Scheduler scheduler,
            BiConsumer<LedgerListener, Episode> started,
            BiConsumer<LedgerListener, Episode> ended) {
        return new EpisodeTracker(
                clock,
                scheduler,
                Nanos.of(settings.quietPeriod()),
                this::health,
                episode -> listeners.tell(started, episode),
                episode -> listeners.tell(ended, episode));
    }

    /** True without a web stack, where the outermost protected call counts as a response. */
    public boolean countsCalls() {
        return countsCalls;
    }

    /**
     * One use of a fallback, a stale value or a note. An excused one is not listed: otherwise any caller with a short
     * deadline could make a healthy dependency look degraded.
     */
    public void degraded(Degradation degradation, boolean attributed, long now) {
        if (degradation.excused()) {
            return;
        }
        if (!attributed) {
            unattributed.increment();
        }
        episodes.use(reasons.of(degradation), degradation, now);
    }

    /** Once for each request, after it has been closed. One of a marked drill only shows what its route survives. */
    public void responded(RequestScope request, boolean failed, long now) {
        RouteCounts route = routes.of(request.route());
        FailedCall culprit = null;
        if (failed) {
            culprit = route.failed(request, fromOutside, now);
        } else {
            route.survived(request, now);
        }
        if (request.mark() != null) {
            listeners.tell(listener -> listener.markedResponse(request, failed));
        } else if (failed) {
            reasons.touched(request.degradations(), route.route());
            countFailure(culprit, route, now);
        } else {
            countAnswer(request.degradations(), route, now);
        }
        if (failed) {
            listeners.tell(LedgerListener::responseFailed, new FailedResponse(request, route.route(), culprit));
        }
    }

    /** For an outermost call that counts as a response, and has answered. */
    public void callAnswered(List<Degradation> degradations, long now) {
        countAnswer(degradations, null, now);
    }

    /** The same for one that has failed. The failure is absent if it was none of its dependency's. */
    public void callFailed(@Nullable FailedCall failure, long now) {
        FailedCall culprit = failure == null
                ? null
                : new Blame(failure.call().failuresWithin(), any -> true, fromOutside).origin(failure);
        countFailure(culprit, null, now);
        listeners.tell(LedgerListener::responseFailed, new FailedResponse(null, Route.UNMATCHED, culprit));
    }

    /** A response that fell short only of its caller's deadline. It is in neither indicator. */
    public void excused() {
        excused.increment();
    }

    public DependencyHealth health(String dependency) {
        return health.computeIfAbsent(dependency, name -> new DependencyHealth(name, clock));
    }

    public FailingDependencies failing() {
        return failing;
    }

    public DownstreamReasons downstream() {
        return downstream;
    }

    /** Those that have been asked for, by pattern. Their counts may all be zero. */
    public List<RouteCounts> routes() {
        return routes.all();
    }

    /** Makes a dependency's reason known before its first use, so that its meter starts at zero. */
    public void expect(String reason, Dimension dimension) {
        reasons.expect(reason, dimension);
    }

    /** The listener is first told of the reasons and routes that have already appeared. */
    public Registration listen(LedgerListener listener) {
        Registration registration = listeners.add(listener);
        reasons.tellKnown(listener);
        routes.all().forEach(listener::routeAppeared);
        return registration;
    }

    /** Of those that were used in the last minute. */
    public Set<String> activeReasons() {
        Instant minuteAgo = clock.now().minus(Duration.ofMinutes(1));
        return active().stream()
                .filter(episode -> episode.lastSeen().isAfter(minuteAgo))
                .map(Episode::reason)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Oldest first. */
    public List<Episode> active() {
        return episodes.active();
    }

    /** Those that have ended, latest first. */
    public List<Episode> recent() {
        return episodes.recent();
    }

    public ResponseCounts responses() {
        return responses;
    }

    /** Degraded responses for each reason that has any. */
    public SortedMap<String, Long> byReason() {
        return reasons.responses();
    }

    public long excusedCount() {
        return excused.sum();
    }

    public long unattributed() {
        return unattributed.sum();
    }

    public LedgerSettings settings() {
        return settings;
    }

    public Clock clock() {
        return clock;
    }

    /** When counting began. */
    public Instant since() {
        return since;
    }

    /** Forgets all counts and episodes. It is for tests, between their calls. */
    public void reset() {
        episodes.reset();
        failing.reset();
        responses.reset();
        routes.reset();
        downstream.reset();
        health.values().forEach(DependencyHealth::reset);
        reasons.reset();
        excused.reset();
        unattributed.reset();
        since = clock.now();
    }

    private void countFailure(@Nullable FailedCall culprit, @Nullable RouteCounts route, long now) {
        if (culprit != null) {
            failing.failedAResponse(culprit, health(culprit.dependency()), route == null ? null : route.route(), now);
        }
        if (route != null) {
            route.countFailed(culprit, now);
        }
        responses.failed(now);
    }

    /** If all its degradations are excused, it counts as {@link #excused()}. */
    private void countAnswer(List<Degradation> degradations, @Nullable RouteCounts route, long now) {
        if (degradations.isEmpty()) {
            if (route != null) {
                route.countComplete(now);
            }
            responses.complete(now);
        } else if (reasons.countResponse(degradations)) {
            if (route != null) {
                route.countDegraded(reasons.touched(degradations, route.route()), now);
            }
            responses.degraded(now);
        } else {
            excused();
        }
    }
}
