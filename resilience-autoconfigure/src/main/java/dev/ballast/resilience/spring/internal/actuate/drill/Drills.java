package dev.ballast.resilience.spring.internal.actuate.drill;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.FailedResponse;
import dev.ballast.resilience.internal.ledger.LedgerListener;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.fallback.FallbackOfEachCall;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.spring.DrillEvent;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.DisplayText;
import dev.ballast.resilience.spring.internal.actuate.report.InstanceName;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The drills of this instance: at most one for each dependency, and each with an end. */
public final class Drills implements CallListener, LedgerListener {
    private static final int MAX_RECENT = 20;
    private static final String STOP_AFTER = "stop-after";

    private final Engine engine;
    private final Clock clock;
    private final Consumer<DrillEvent> events;
    private final Duration longest;
    // Both maps are as large as the engine has dependencies. The lock guards changes to the first, and the list.
    private final Map<String, RunningDrill> running = new ConcurrentSkipListMap<>();
    private final Map<String, Instant> exercised = new ConcurrentHashMap<>();
    private final Deque<RunningDrill> recent = new ArrayDeque<>();
    private final ReentrantLock lock = new ReentrantLock();

    Drills(Engine engine, Consumer<DrillEvent> events, Duration longest) {
        this.engine = engine;
        this.clock = engine.platform().clock();
        this.events = events;
        this.longest = longest;
    }

    public JsonFields list() {
        lock.lock();
        try {
            List<JsonFields> active = running.values().stream()
                    .filter(RunningDrill::strikes)
                    .map(RunningDrill::describe)
                    .toList();
            return new JsonFields()
                    .with("instance", InstanceName.name())
                    .with("maxDuration", DisplayText.of(longest))
                    .with("active", active)
                    .with("recent", recent.stream().map(RunningDrill::describe).toList());
        } finally {
            lock.unlock();
        }
    }

    /** When a fallback or stale value of the dependency last answered during a drill. */
    public @Nullable Instant lastExercised(String dependency) {
        return exercised.get(dependency);
    }

    @Override
    public void degraded(Degradation degradation) {
        if (degradation.drill() && degradation.dependency() != null) {
            exercised.put(degradation.dependency(), clock.now());
        }
    }

    @Override
    public void markedResponse(RequestScope request, boolean failed) {
        if (!failed) {
            request.degradations().forEach(this::degraded);
            running.values().stream()
                    .filter(drill -> drill.marks(request))
                    .forEach(drill -> drill.countAnswer(!request.degradations().isEmpty()));
        }
    }

    @Override
    public void responseFailed(FailedResponse response) {
        for (RunningDrill drill : running.values()) {
            if (drill.countFailure(response)) {
                stopByItself(drill);
            }
        }
    }

    /** Replaces any drill on the dependency. Returns null if that is unknown, and throws {@link IllegalArgumentException} for a bad plan. */
    @Nullable
    JsonFields start(String dependency, DrillRequest request, String caller) {
        DependencyProfile profile = DependencyProfile.of(engine, dependency);
        if (profile == null) {
            return null;
        }
        DrillPlan plan = DrillPlan.parse(request, longest);
        if (plan.fault() == Drill.Fault.OFF) {
            profile.methods().forEach(method -> requireFallback(dependency, method));
        }
        lock.lock();
        try {
            end(running.get(profile.name()), "replaced", caller);
            RunningDrill started = new RunningDrill(profile.state(), plan, caller);
            running.put(profile.name(), started);
            events.accept(started.event());
            started.begin(engine, () -> end(started, "expired", null));
            return started.describe()
                    .with("token", started.token())
                    .with("warning", plan.marked() ? cachesThatKeepFallbacks() : null)
                    .with("instance", InstanceName.name());
        } finally {
            lock.unlock();
        }
    }

    /** The application's own caches are the one way in which a marked request's fallback can reach other users. */
    private @Nullable String cachesThatKeepFallbacks() {
        List<String> places = engine.findings().all().stream()
                .filter(finding -> finding.code().equals(Finding.CACHES_FALLBACK))
                .map(Finding::place)
                .distinct()
                .toList();
        return places.isEmpty()
                ? null
                : "A marked request's fallback may be cached, and so reach other users, by " + String.join(", ", places)
                        + ".";
    }

    private static void requireFallback(String dependency, Pipeline<?> method) {
        if (!method.optionality().answersRejections()) {
            throw new IllegalArgumentException("'" + dependency + "' cannot be switched off, because " + method.place()
                    + " " + lackOf(method) + ", or use the fault error to see it fail.");
        }
    }

    /** The cause, and the fix. */
    private static String lackOf(Pipeline<?> method) {
        boolean translates = method.policies().contains(FallbackPolicy.DEGRADABLE)
                && method.settings().get(FallbackPolicy.TRANSLATES);
        if (method.resolved().declaration().find(FallbackOfEachCall.class) == null) {
            return translates
                    ? "has a fallback that translates, and so may throw. Remove translates"
                    : "has no fallback that answers a rejection. Add @Degradable with one";
        }
        return translates
                ? "is not known to have a fallback that answers. If it has one, set "
                        + DependencySettings.CRITICALITY.propertyOf(
                                method.dependency().name()) + "=optional"
                : "has no fallback that answers a rejection. Give its client or route one";
    }

    /** With an id, it stops that drill and no other. Returns null if the dependency is unknown. */
    @Nullable
    JsonFields stop(String dependency, @Nullable String id, String caller) {
        DependencyProfile profile = DependencyProfile.of(engine, dependency);
        if (profile == null) {
            return null;
        }
        lock.lock();
        try {
            RunningDrill drill = running.get(profile.name());
            boolean stopped = drill != null && (id == null || id.equals(drill.id)) && end(drill, "stopped", caller);
            return new JsonFields()
                    .with("dependency", profile.name())
                    .with("stopped", stopped)
                    .with("instance", InstanceName.name());
        } finally {
            lock.unlock();
        }
    }

    /** At once if it can be, so that the very next request is spared. This may be an event loop, which must not wait. */
    private void stopByItself(RunningDrill drill) {
        if (!lock.tryLock()) {
            engine.platform().continuations().execute(() -> end(drill, STOP_AFTER, null));
            return;
        }
        try {
            end(drill, STOP_AFTER, null);
        } finally {
            lock.unlock();
        }
    }

    private boolean end(@Nullable RunningDrill drill, String how, @Nullable String by) {
        lock.lock();
        try {
            // The timer of a drill that was replaced may already be on its way here.
            if (drill == null || !running.remove(drill.dependency.name(), drill)) {
                return false;
            }
            drill.finish(how, by);
            recent.addFirst(drill);
            if (recent.size() > MAX_RECENT) {
                recent.removeLast();
            }
            events.accept(drill.event());
            return true;
        } finally {
            lock.unlock();
        }
    }
}
