package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.ledger.observation.ListenerList;
import dev.ballast.resilience.internal.ledger.slo.ResponseCounts;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.Scheduler;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/** Receives every degradation and the outcome of every response. Endpoints, meters and logs read it or listen to it. */
public final class Ledger {
    private final Clock clock;
    private final LedgerSettings settings;
    private final boolean countsCalls;
    private final ResponseCounts responses;
    private final EpisodeTracker episodes;
    private final ReasonRegistry reasons = new ReasonRegistry();
    private final ListenerList<LedgerListener> listeners = new ListenerList<>();
    private final LongAdder excused = new LongAdder();
    private final LongAdder unattributed = new LongAdder();
    // As many as the engine has dependencies.
    private final Map<String, DependencyRecovery> recoveries = new ConcurrentHashMap<>();
    private volatile Instant since;

    /** Without a timer: the end of a degradation is noticed by the next use or the next reader. */
    public Ledger(Clock clock) {
        this(clock, (delay, task) -> () -> {}, LedgerSettings.DEFAULTS);
    }

    public Ledger(Platform platform, LedgerSettings settings) {
        this(platform.clock(), platform::upkeepAfter, settings);
    }

    private Ledger(Clock clock, Scheduler scheduler, LedgerSettings settings) {
        this.clock = clock;
        this.settings = settings;
        this.countsCalls = settings.countsCalls();
        this.since = clock.now();
        this.responses = new ResponseCounts(clock.nanoTime());
        this.episodes = new EpisodeTracker(clock, scheduler, Nanos.of(settings.quietPeriod()), listeners);
        listeners.add(new EpisodeLog());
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
        DegradationReason reason = reasonOf(degradation);
        OpenEpisode episode = reason.episodeOf(degradation);
        if (episode == null || !episode.use(degradation, now)) {
            String dependency = degradation.dependency();
            episodes.start(reason, degradation, dependency == null ? null : recovery(dependency), now);
        }
    }

    /** Once for each response. If it did not fail and all its degradations are excused, it counts as {@link #excused()}. */
    public void responded(boolean failed, List<Degradation> degradations, long now) {
        if (failed) {
            responses.failed(now);
        } else if (degradations.isEmpty()) {
            responses.complete(now);
        } else if (countReasons(degradations)) {
            responses.degraded(now);
        } else {
            excused();
        }
    }

    /** A response that fell short only of its caller's deadline. It is in neither indicator. */
    public void excused() {
        excused.increment();
    }

    public DependencyRecovery recovery(String dependency) {
        return recoveries.computeIfAbsent(dependency, name -> new DependencyRecovery(clock));
    }

    /** Makes a dependency's reason known before its first use, so that its meter starts at zero. */
    public void expect(String reason, Dimension dimension) {
        announce(reasons.of(reason, false), dimension);
    }

    /** The listener is first told of the reasons that have already appeared. */
    public Registration listen(LedgerListener listener) {
        Registration registration = listeners.add(listener);
        for (DegradationReason reason : reasons.all()) {
            Arrays.stream(Dimension.values()).filter(reason::has).forEach(known -> listener.appeared(reason, known));
        }
        return registration;
    }

    public Set<String> activeReasons() {
        return active().stream().map(Episode::reason).collect(Collectors.toCollection(LinkedHashSet::new));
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
        SortedMap<String, Long> counts = new TreeMap<>();
        reasons.all().forEach(reason -> counts.put(reason.name(), reason.responses()));
        counts.values().removeIf(count -> count == 0);
        return counts;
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
        responses.reset();
        reasons.all().forEach(DegradationReason::resetCounts);
        excused.reset();
        unattributed.reset();
        since = clock.now();
    }

    /** Each reason counts once, under the dimension of its first use. Returns false if all are excused. */
    private boolean countReasons(List<Degradation> degradations) {
        boolean counted = false;
        for (int i = 0; i < degradations.size(); i++) {
            Degradation degradation = degradations.get(i);
            if (!degradation.excused()) {
                DegradationReason reason = reasonOf(degradation);
                if (!occursBefore(reason, degradations, i)) {
                    reason.countResponse(degradation.dimension());
                }
                counted = true;
            }
        }
        return counted;
    }

    private boolean occursBefore(DegradationReason reason, List<Degradation> degradations, int end) {
        for (int i = 0; i < end; i++) {
            if (!degradations.get(i).excused() && reasonOf(degradations.get(i)) == reason) {
                return true;
            }
        }
        return false;
    }

    private DegradationReason reasonOf(Degradation degradation) {
        return announce(reasons.of(degradation.reason(), degradation.dependency() == null), degradation.dimension());
    }

    private DegradationReason announce(DegradationReason reason, Dimension dimension) {
        if (reason.add(dimension)) {
            listeners.tell(listener -> listener.appeared(reason, dimension));
        }
        return reason;
    }
}
