package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.RedactedException;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.failure.Verdict.Trait;
import dev.ballast.resilience.internal.ledger.DependencyHealth;
import dev.ballast.resilience.internal.ledger.observation.DependencyCounters;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the stages of one method share, and the judgements that more than one of them makes. A change of settings brings a
 * new context with new stages, and may still be refused once they are built. So building a stage must change nothing that
 * a call can see: that goes into {@link #whenInForce}.
 */
public final class MethodContext {

    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    private static final int MAX_LOGGED_TYPES = 64;
    private static final double NEARLY_FULL = 0.9;
    private static final long NEARLY_OVER = Nanos.SECOND / 10;

    /** The reason of a rejection for want of a thread in the isolated pool. */
    public static final String POOL_FULL = "pool-full";

    /** The reason of a rejection by a block. */
    public static final String BLOCKED = "blocked";

    public final CallSite site;
    public final String place;
    public final MethodDeclaration<?> declaration;
    public final Settings settings;
    public final ResolvedMethod.CallTerms terms;
    public final Optionality optionality;
    public final DependencyState dependency;
    public final DependencyCounters counters;
    public final EngineServices services;
    public final Platform platform;
    public final Clock clock;
    public final CallTarget<Object> target;
    public final MethodMemory memory;
    public final SharedPlan shared;

    /** The method's own context, if this one is its shadow for a marked drill. */
    public final @Nullable MethodContext original;

    public final DependencyHealth health;

    final ResolvedMethod resolved;

    private final long fairTime;
    private final Set<List<Object>> logged = ConcurrentHashMap.newKeySet();
    private final List<Finding> foundWhileBuilt = new ArrayList<>(0);
    private final List<Runnable> onceInForce = new ArrayList<>(0);
    private volatile boolean inForce;

    @SuppressWarnings("unchecked") // The pipeline hands the target only inputs of its own type.
    MethodContext(ResolvedMethod resolved, SharedPlan shared, MethodMemory memory, @Nullable MethodContext original) {
        this.resolved = resolved;
        this.shared = shared;
        this.memory = memory;
        this.original = original;
        dependency = shared.dependency;
        declaration = resolved.declaration();
        settings = resolved.settings();
        terms = resolved.terms();
        optionality = new Optionality(settings);
        site = new CallSite(
                declaration.dependency(),
                declaration.method(),
                terms.idempotency(),
                terms.retriesOff(),
                this,
                original == null ? memory : original.memory);
        place = declaration.place();
        target = (CallTarget<Object>) declaration.target();
        services = dependency.services();
        counters = dependency.counters();
        health = services.ledger().health(site.dependency());
        platform = services.platform();
        clock = platform.clock();
        fairTime = fairTime(terms.attemptLimit(), terms.totalLimit());
    }

    /** The least time that an attempt under these limits must have had for its timeout to count against the dependency. */
    public static long fairTime(long attemptLimit, long totalLimit) {
        return Math.min(Nanos.SECOND, (long) (Math.min(attemptLimit, totalLimit) * NEARLY_FULL));
    }

    public boolean uses(Policy policy) {
        return resolved.uses(policy);
    }

    public boolean observes(Policy policy) {
        return resolved.observed().contains(policy);
    }

    /** Reports a finding about this method. */
    public void report(String code, String problem, String fix) {
        Finding finding = new Finding(code, site.dependency(), place, problem, fix);
        if (inForce) {
            services.findings().report(finding);
        } else if (original == null) {
            foundWhileBuilt.add(finding);
        }
    }

    /** For a stage that is being built. The action runs just before the first call can reach it, and must not fail. */
    public void whenInForce(Runnable action) {
        onceInForce.add(action);
    }

    /** Takes over from the method's context so far, if it had one. */
    void comeIntoForce(@Nullable MethodContext previous) {
        inForce = true;
        onceInForce.forEach(Runnable::run);
        onceInForce.clear();
        if (previous != null) {
            optionality.inherit(previous.optionality);
        }
        services.findings().replace(previous == null ? List.of() : previous.foundWhileBuilt, foundWhileBuilt);
    }

    public static CallScope call(Scope scope) {
        return scope instanceof CallScope call ? call : Objects.requireNonNull(scope.call());
    }

    /** Whether the call has policies, and enforces none of them. */
    public static boolean onlyObserves(CallScope call) {
        return call.site().owner() instanceof MethodContext method && method.resolved.onlyObserves();
    }

    /** The same for every call around a scope. A client then retries as it does outside of calls. */
    public static boolean allOnlyObserve(Scope inner) {
        for (Scope scope = inner; scope != null; scope = scope.parent()) {
            if (scope.givenUp() || (scope instanceof CallScope call && !onlyObserves(call))) {
                return false;
            }
        }
        return true;
    }

    public static Object input(Scope scope) {
        return call(scope).input();
    }

    public Failure reject(String reason, long retryAfterNanos) {
        counters.rejections(reason).increment();
        return Failure.rejected(
                new CallRejectedException(site.dependency(), reason, Duration.ofNanos(retryAfterNanos)));
    }

    /** For work that is not started, or no longer waited for, because its time is up or its caller has left. */
    public Failure tooLate(Scope scope, long now) {
        Deadline deadline = scope.deadline();
        if (deadline == null || deadline.timeLeft(now) > 0) {
            return Failure.abandoned(
                    new CancellationException("The call to '" + OneLine.of(site.dependency()) + "' was cancelled"));
        }
        counters.rejections(StopReason.DEADLINE_EXHAUSTED.tag()).increment();
        return Failure.rejected(new TimeLimitException(site.dependency(), Duration.ZERO, null))
                .withEvidence(HealthEvidence.NONE, deadline.callerSet());
    }

    /** After a wait was interrupted. It sets the flag again. */
    public Failure interrupted(Scope scope) {
        Thread.currentThread().interrupt();
        long now = clock.nanoTime();
        return scope.cancelled()
                ? tooLate(scope, now)
                : Failure.abandoned(new CallRejectedException(site.dependency(), "interrupted", Duration.ZERO));
    }

    /**
     * Takes a timeout out of the evidence against the dependency if the attempt had too little time: less than a second,
     * and clearly less than its own limit.
     */
    public Failure excuseIfShortOfTime(Failure failure, Scope scope, long began, long now) {
        Deadline deadline = scope.deadline();
        boolean hadTooLittleTime = deadline != null
                && deadline.timeLeft(began) < fairTime
                && failure.evidence() == HealthEvidence.FAILURE
                && (failure.verdict().has(Trait.TIMEOUT) || deadline.timeLeft(now) <= 0);
        if (deadline == null || !hadTooLittleTime) {
            return failure;
        }
        // Some other timeout may have struck long before the caller's deadline, and that is the service's own failure.
        return failure.withEvidence(HealthEvidence.NONE, deadline.callerSet() && deadline.timeLeft(now) <= NEARLY_OVER);
    }

    /** Whether a stale value or a fallback may answer, whatever the kind of the failure. */
    public boolean mayReplace(Failure failure, Scope scope, long now) {
        return !failure.late()
                && !scope.overdue(now)
                && target.replaceable(input(scope))
                && !services.transactions().doomedBy(failure);
    }

    /** Notes that a stale value or a fallback has answered in place of the failure. */
    public void degraded(Scope scope, FailedCall.Cover cover, Dimension dimension, Failure failure, long now) {
        StopReason stop = failure.stopReason();
        CallScope call = call(scope);
        services.degraded(
                scope,
                new Degradation(
                        declaration.reason(),
                        site.dependency(),
                        dimension,
                        failure.cause(),
                        stop == null ? null : stop.tag(),
                        dependency.underDrill(now),
                        failure.excused(),
                        FailedCalls.passedOnFrom(call, failure)),
                now);
        call.discardReplies(call);
        FailedCalls.covered(this, call, failure, cover, now);
        call.markReplaced();
        target.replaced(input(scope));
    }

    /**
     * Notes the reasons that the dependency of the innermost call gives for a degraded reply. Work that has been
     * cancelled is not heard, since nobody uses its reply. If the call has ended, as one that returned a stream has, they
     * go to the calls around it and to the request.
     */
    public static void degradedDownstream(Scope scope, String reasons) {
        CallScope call = scope.call();
        if (call != null && !scope.cancelled() && call.site().owner() instanceof MethodContext method) {
            long now = method.clock.nanoTime();
            for (Degradation each : method.services.ledger().downstream().read(method.site.dependency(), reasons)) {
                method.health.troubles(method.site.method());
                method.services.degraded(scope, each, now);
                call.heard(scope, each);
            }
        }
    }

    /** Notes the outcome of a background refresh. It is in no count of calls, but may be all that shows an outage. */
    public void refreshed(@Nullable Object outcome) {
        if (outcome instanceof Failure failure && failure.evidence() == HealthEvidence.FAILURE) {
            health.failed(counters, clock.nanoTime());
        }
    }

    /** Logs each message once for each type of exception, and at most 64 in all. */
    public void logOnce(String message, Throwable failure) {
        if (logged.size() < MAX_LOGGED_TYPES && logged.add(List.of(message, failure.getClass()))) {
            LOG.warn("{}: {} {}", place, failure.getClass().getName(), message, RedactedException.copyOf(failure));
        }
    }
}
