package dev.ballast.resilience.spring.internal.actuate.drill;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.fallback.FallbackOfEachCall;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.spring.DrillEvent;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.DisplayText;
import dev.ballast.resilience.spring.internal.actuate.report.InstanceName;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The drills of this instance: at most one for each dependency, and each with an end. */
public final class Drills implements CallListener {
    private static final Logger LOG = LoggerFactory.getLogger(Drills.class);

    private final Engine engine;
    private final Clock clock;
    private final Consumer<DrillEvent> events;
    private final Duration longest;
    // Both maps are as large as the engine has dependencies. The lock guards the first.
    private final Map<String, Running> running = new TreeMap<>();
    private final Map<String, Instant> exercised = new ConcurrentHashMap<>();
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
            long now = clock.nanoTime();
            List<JsonFields> active = running.values().stream()
                    .filter(each -> each.inForce() && each.drill.running(now))
                    .map(Running::describe)
                    .toList();
            return new JsonFields()
                    .with("instance", InstanceName.name())
                    .with("maxDuration", DisplayText.of(longest))
                    .with("active", active);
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

    /** Replaces any drill on the dependency. Returns null if that is unknown, and throws {@link IllegalArgumentException} for a bad plan. */
    @Nullable
    JsonFields start(
            String dependency,
            @Nullable String fault,
            @Nullable String share,
            @Nullable String delay,
            @Nullable String duration,
            String caller) {
        DependencyProfile profile = DependencyProfile.of(engine, dependency);
        if (profile == null) {
            return null;
        }
        DrillPlan plan = DrillPlan.parse(fault, share, delay, duration, longest);
        if (plan.fault() == Drill.Fault.OFF) {
            profile.methods().forEach(method -> requireFallback(dependency, method));
        }
        lock.lock();
        try {
            end(running.get(profile.name()), "replaced by=" + caller);
            Running started = new Running(profile.state(), plan, caller);
            running.put(profile.name(), started);
            started.begin();
            return started.describe().with("instance", InstanceName.name());
        } finally {
            lock.unlock();
        }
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

    /** Returns null if the dependency is unknown. */
    @Nullable
    JsonFields stop(String dependency, String caller) {
        DependencyProfile profile = DependencyProfile.of(engine, dependency);
        if (profile == null) {
            return null;
        }
        lock.lock();
        try {
            boolean stopped = end(running.get(profile.name()), "stopped by=" + caller);
            return new JsonFields()
                    .with("dependency", profile.name())
                    .with("stopped", stopped)
                    .with("instance", InstanceName.name());
        } finally {
            lock.unlock();
        }
    }

    private boolean end(@Nullable Running drill, String how) {
        lock.lock();
        try {
            // The timer of a drill that was replaced may already be on its way here.
            if (drill == null || !running.remove(drill.dependency.name(), drill)) {
                return false;
            }
            drill.finish(how);
            return true;
        } finally {
            lock.unlock();
        }
    }

    private final class Running {
        private final DependencyState dependency;
        private final DrillPlan plan;
        private final String startedBy;
        private final Instant since = clock.now();
        private final Drill drill;
        private final List<Runnable> undo;
        private Registration timer = () -> {};

        Running(DependencyState dependency, DrillPlan plan, String startedBy) {
            this.dependency = dependency;
            this.plan = plan;
            this.startedBy = startedBy;
            drill = new Drill(
                    plan.fault(),
                    plan.share(),
                    Nanos.of(plan.delay()),
                    clock.nanoTime() + Nanos.of(plan.duration()),
                    null);
            // Calls that are switched off teach the policies nothing.
            undo = plan.fault() == Drill.Fault.OFF
                    ? List.of()
                    : Stream.concat(
                                    Policies.usedBy(dependency).stream()
                                            .map(policy -> policy.prepareForDrill(dependency)),
                                    Stream.<Runnable>of(dependency.observed()::reset))
                            .toList();
        }

        void begin() {
            LOG.warn(
                    "Drill started: dependency={} fault={} share={}{} duration={} by={}",
                    DisplayText.line(dependency.name()),
                    plan.faultName(),
                    plan.share(),
                    plan.delay().isZero() ? "" : " delay=" + DisplayText.of(plan.delay()),
                    DisplayText.of(plan.duration()),
                    startedBy);
            events.accept(new DrillEvent(dependency.name(), plan.faultName(), startedBy, true, since));
            Platform platform = engine.platform();
            timer = platform.scheduler()
                    .scheduleUpkeep(
                            Nanos.of(plan.duration()),
                            () -> platform.continuations().execute(() -> end(this, "expired")));
            Drill.set(dependency, drill);
        }

        /** False once the test kit has cleared or replaced it. */
        boolean inForce() {
            return drill.equals(Drill.on(dependency));
        }

        void finish(String how) {
            timer.close();
            if (inForce()) {
                Drill.set(dependency, null);
                undo.forEach(Runnable::run);
            }
            LOG.warn(
                    "Drill ended: dependency={} fault={} {}",
                    DisplayText.line(dependency.name()),
                    plan.faultName(),
                    how);
            events.accept(new DrillEvent(dependency.name(), plan.faultName(), startedBy, false, clock.now()));
        }

        JsonFields describe() {
            return new JsonFields()
                    .with("dependency", dependency.name())
                    .with("fault", plan.faultName())
                    .with("share", plan.share())
                    .with("delay", plan.delay().isZero() ? null : DisplayText.of(plan.delay()))
                    .with("startedBy", startedBy)
                    .with("since", since)
                    .with("until", since.plusNanos(Nanos.of(plan.duration())));
        }
    }
}
