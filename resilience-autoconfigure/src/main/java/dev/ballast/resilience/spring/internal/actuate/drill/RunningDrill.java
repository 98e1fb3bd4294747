package dev.ballast.resilience.spring.internal.actuate.drill;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.ledger.FailedResponse;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.drill.MarkedDrills;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.spring.DrillEvent;
import dev.ballast.resilience.spring.internal.actuate.report.DisplayText;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import dev.ballast.resilience.spring.internal.actuate.status.CompletenessEndpoint;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One drill from its start to its end: its fault, what it has done to responses, and its lines in the log. */
final class RunningDrill {
    private static final Logger LOG = LoggerFactory.getLogger(Drills.class);

    final DependencyState dependency;
    final DrillPlan plan;
    /** Tells it from the next drill on its dependency, and from those of other instances. It is no secret. */
    final String id = UUID.randomUUID().toString();

    private final String startedBy;
    private final Clock clock;
    private final Instant since;
    private final Drill drill;
    private final AtomicLong complete = new AtomicLong();
    private final AtomicLong degraded = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private volatile MarkedDrills.@Nullable Marked marked;
    // For each dependency that it has reached, what takes back all that it taught the policies there.
    private final Map<DependencyState, List<Runnable>> undo = new ConcurrentHashMap<>();
    private Registration timer = () -> {};
    private @Nullable End end;

    RunningDrill(DependencyState dependency, DrillPlan plan, String startedBy) {
        this.dependency = dependency;
        this.plan = plan;
        this.startedBy = startedBy;
        clock = dependency.clock();
        since = clock.now();
        drill = new Drill(
                plan.fault(),
                plan.share(),
                Nanos.of(plan.delay()),
                clock.nanoTime() + Nanos.of(plan.duration()),
                null,
                this::prepareUndo);
    }

    void begin(Engine engine, Runnable atExpiry) {
        LOG.warn(
                "Drill started: dependency={} fault={} share={}{} duration={}{}{} by={}",
                DisplayText.line(dependency.name()),
                plan.faultName(),
                plan.share(),
                plan.delay().isZero() ? "" : " delay=" + DisplayText.of(plan.delay()),
                DisplayText.of(plan.duration()),
                plan.marked() ? " marked=true" : "",
                plan.stopAfter() == null ? "" : " stop-after=" + plan.stopAfter(),
                startedBy);
        timer = engine.platform().upkeepAfter(Nanos.of(plan.duration()), atExpiry);
        if (plan.marked()) {
            marked = engine.markedDrills().start(dependency, drill);
            return;
        }
        // Calls that are switched off teach the policies nothing.
        if (plan.fault() != Drill.Fault.OFF) {
            prepareUndo(dependency);
        }
        Drill.set(dependency, drill);
    }

    /** @param by who has ended it, unless it ended by itself */
    void finish(String how, @Nullable String by) {
        timer.close();
        end = new End(how, clock.now());
        MarkedDrills.Marked own = marked;
        if (own != null) {
            own.end();
        } else if (inForce()) {
            Drill.set(dependency, null);
            undo.values().forEach(steps -> steps.forEach(Runnable::run));
        }
        LOG.warn(
                "Drill ended: dependency={} fault={} {}{}",
                DisplayText.line(dependency.name()),
                plan.faultName(),
                how,
                by == null ? "" : " by=" + by);
    }

    boolean strikes() {
        return inForce() && drill.running(clock.nanoTime());
    }

    @Nullable
    String token() {
        MarkedDrills.Marked own = marked;
        return own == null ? null : own.token();
    }

    boolean marks(@Nullable RequestScope request) {
        MarkedDrills.Marked own = marked;
        return own != null && request != null && request.mark() == own.mark();
    }

    void countAnswer(boolean wasDegraded) {
        (wasDegraded ? degraded : complete).incrementAndGet();
    }

    /** Counts the response if this drill may have failed it. Returns true if that is the one to stop at. */
    boolean countFailure(FailedResponse response) {
        if (!mayHaveFailed(response)) {
            return false;
        }
        long count = failed.incrementAndGet();
        Integer limit = plan.stopAfter();
        return limit != null && count == limit;
    }

    DrillEvent event() {
        End over = end;
        return new DrillEvent(
                dependency.name(), plan.faultName(), startedBy, over == null, over == null ? since : over.at);
    }

    JsonFields describe() {
        End over = end;
        ResponseTotals responses = new ResponseTotals(complete.get(), degraded.get(), failed.get());
        return new JsonFields()
                .with("id", id)
                .with("dependency", dependency.name())
                .with("fault", plan.faultName())
                .with("share", plan.share())
                .with("delay", plan.delay().isZero() ? null : DisplayText.of(plan.delay()))
                .with("marked", plan.marked())
                .with("stopAfter", plan.stopAfter())
                .with("startedBy", startedBy)
                .with("since", since)
                .with("until", over == null ? since.plusNanos(Nanos.of(plan.duration())) : over.at)
                .with("ended", over == null ? null : over.how)
                .with("failedResponses", responses.failed())
                .with("responses", plan.marked() ? CompletenessEndpoint.describe(responses) : null);
    }

    private void prepareUndo(DependencyState reached) {
        if (!reached.isShadow() && !undo.containsKey(reached)) {
            Stream<Runnable> ofPolicies =
                    Policies.usedBy(reached).stream().map(policy -> policy.prepareForDrill(reached));
            undo.putIfAbsent(
                    reached,
                    Stream.concat(ofPolicies, Stream.<Runnable>of(reached.observed()::reset))
                            .toList());
        }
    }

    /** It does not ask who was to blame. A delay holds threads and connections, and so can fail any response at all. */
    private boolean mayHaveFailed(FailedResponse response) {
        RequestScope request = response.request();
        if (request != null && request.marked()) {
            return marks(request);
        }
        if (plan.fault() == Drill.Fault.LATENCY) {
            return true;
        }
        if (plan.marked()) {
            return false;
        }
        FailedCall culprit = response.culprit();
        return (request != null && request.shed())
                || Stream.concat(Stream.of(dependency), undo.keySet().stream())
                        .map(DependencyState::name)
                        .anyMatch(name -> request == null
                                ? culprit != null && culprit.dependency().equals(name)
                                : request.calls().include(name));
    }

    /** False once the test kit has cleared or replaced it. */
    private boolean inForce() {
        MarkedDrills.Marked own = marked;
        return own == null ? drill.equals(Drill.on(dependency)) : !own.ended();
    }

    private record End(String how, Instant at) {}
}
