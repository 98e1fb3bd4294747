package dev.ballast.resilience.internal.pipeline.observe;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.ObservationPeriod;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.scope.AttemptScope;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.ObservedScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The course that one attempt would have taken, had its observed policies been enforced. The real attempt starts at once
 * and runs to its end. This one may be refused by a gate, start later because it waits for one, or end at a time limit.
 * If none of that ends it, it takes as long as the real one and has its outcome.
 *
 * <p>The policies join in the order of the pipeline. Each adds a step, which runs once the steps before it are over, and
 * not at all if one of them has ended the attempt. No step runs on the timer's thread, and no caller waits for one.
 */
public final class ObservedAttempt {

    private static final CompletableFuture<Boolean> AT_ONCE = CompletableFuture.completedFuture(true);

    public final MethodContext method;
    /** The scope of the real attempt. */
    public final ObservedScope scope;

    private final @Nullable Deadline total;
    private final ObservationPeriod period;
    // Null is a success. Neither future ever fails.
    private final CompletableFuture<@Nullable Failure> realEnd = new CompletableFuture<>();
    private final CompletableFuture<@Nullable Failure> end = new CompletableFuture<>();
    private final Map<Policy, Object> notes = new ConcurrentHashMap<>(4);
    private final List<Function<ObservedAttempt, @Nullable CompletableFuture<?>>> gates = new CopyOnWriteArrayList<>();

    // Each has one writer at a time: the real attempt's stages, or the steps, which follow one another.
    private volatile CompletableFuture<Boolean> steps = AT_ONCE;
    private volatile long waited;
    private volatile boolean waiting;
    private volatile long began;
    private volatile @Nullable Limit limit;

    ObservedAttempt(MethodContext method, Scope parent, long now) {
        this.method = method;
        began = now;
        period = method.dependency.observed().period();
        total = totalLimitAround(parent);
        // A retry or a hedge needs to know what this very attempt has written.
        scope = new ObservedScope(new AttemptScope(parent), this);
        // Without the attempts around it, or beyond the total limit, it would never have come about.
        if (around().stream().anyMatch(outer -> outer.isOver() || outer.waiting)
                || (total != null && total.timeLeft(now) <= 0)) {
            drop();
        }
    }

    /** A retry or a hedge of the other, which is never really made. */
    private ObservedAttempt(ObservedAttempt first) {
        method = first.method;
        scope = first.scope;
        total = first.total;
        period = first.period;
        began = method.clock.nanoTime();
    }

    private static @Nullable Deadline totalLimitAround(Scope inner) {
        for (Scope scope = inner; scope != null && !(scope instanceof CallScope); scope = scope.parent()) {
            if (scope instanceof ObservedScope observed && observed.note() instanceof Deadline deadline) {
                return deadline;
            }
        }
        return null;
    }

    /** Those of the {@link #enclosing} attempts that go to the same dependency. */
    List<ObservedAttempt> around() {
        List<ObservedAttempt> found = enclosing();
        found.removeIf(outer -> outer.method.dependency != method.dependency);
        return found;
    }

    /** The attempts of other calls within which this one runs, innermost first. */
    public List<ObservedAttempt> enclosing() {
        List<ObservedAttempt> found = new ArrayList<>(0);
        for (Scope outer = MethodContext.call(scope).parent(); outer != null; outer = outer.parent()) {
            if (outer instanceof ObservedScope observed
                    && observed.note() instanceof ObservedAttempt attempt
                    && !attempt.realEnd.isDone()) {
                found.add(attempt);
            }
        }
        return found;
    }

    /** It knows what the real attempt has left in transactions and sessions. */
    public AttemptScope writes() {
        return (AttemptScope) Objects.requireNonNull(scope.parent());
    }

    /** What the attempts of nested calls tell one another, for each policy. */
    public Map<Policy, Object> notes() {
        return notes;
    }

    /** Until the observed total limit, or {@link Nanos#FOREVER}. */
    public long totalLeft(long now) {
        return total == null ? Nanos.FOREVER : total.timeLeft(now);
    }

    /** Until that or the real deadline, whichever comes first. */
    public long timeLeft(long now) {
        return Math.min(scope.timeLeft(now), totalLeft(now));
    }

    /** The later of that time and the end of the last wait for a permit, observed or real. */
    public long afterWaits(long time) {
        return MethodContext.call(scope).afterWaits(began - time > 0 ? began : time);
    }

    public boolean isOver() {
        return end.isDone();
    }

    /** Adds a step. If it returns a future, the attempt would have waited until that is done. */
    public void then(Supplier<@Nullable CompletableFuture<?>> step) {
        steps = steps.thenCompose(before -> isOver() ? AT_ONCE : waitFor(step.get()))
                .exceptionally(thrown -> {
                    leaveOut(CauseChain.unwrap(thrown));
                    return true;
                });
    }

    /** Adds a step that a retry or a hedge would take too. */
    void pass(Function<ObservedAttempt, @Nullable CompletableFuture<?>> gate) {
        gates.add(gate);
        then(() -> gate.apply(this));
    }

    /**
     * Sends a retry or a hedge through the observed gates, where it would be rejected or use up room. It is taken to last
     * as long as this attempt, unless this one succeeds first. Its outcome is unknown, and so teaches nothing.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    public void repeatAfter(long pause) {
        // A nested one would run on the permits of the attempt around it.
        if (gates.isEmpty() || !around().isEmpty()) {
            return;
        }
        CompletableFuture<Long> took =
                end.thenApply(failure -> failure == null ? 0 : method.clock.nanoTime() - afterWaits(began));
        later(pause, () -> {
            ObservedAttempt copy = new ObservedAttempt(this);
            copy.endWithThePeriod();
            gates.forEach(copy::pass);
            copy.then(() -> {
                long start = method.clock.nanoTime();
                took.thenAccept(nanos -> later(start + nanos - method.clock.nanoTime(), copy::drop));
                return null;
            });
        });
    }

    private CompletableFuture<Boolean> waitFor(@Nullable CompletableFuture<?> wait) {
        if (wait == null) {
            return AT_ONCE;
        }
        long from = method.clock.nanoTime();
        long waitedBefore = waited;
        waiting = true;
        return wait.thenApply(result -> {
            began = method.clock.nanoTime();
            waited = waitedBefore + began - from;
            waiting = false;
            return true;
        });
    }

    /** Counts a rejection, with which the attempt would have ended. */
    public void reject(String reason) {
        count(reason);
        end.complete(refusal(reason));
    }

    /** From now on it would have had that long. The failure is asked for only if it runs out of time. */
    public void limit(long nanos, String action, Supplier<Failure> timeout) {
        Limit set = new Limit(method.clock.nanoTime() + nanos, action, timeout);
        limit = set;
        after(nanos, () -> timeOut(set));
    }

    public void count(String action) {
        method.dependency.observed().count(action).increment();
    }

    /** Runs the task after that time, unless the attempt would have ended by then. */
    public void after(long nanos, Runnable task) {
        Registration timer = later(nanos, () -> {
            if (!isOver()) {
                guarded(task);
            }
        });
        whenOver(outcome -> timer.close());
    }

    /** The action gets the outcome that the attempt would have had, or null for a success. */
    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    public void whenOver(Consumer<@Nullable Failure> action) {
        end.thenAccept(outcome -> guarded(() -> action.accept(outcome)));
    }

    /** The action gets the real outcome, on the thread that has it, before that ends this attempt. */
    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    public void whenReallyOver(Consumer<@Nullable Failure> action) {
        realEnd.thenAccept(outcome -> guarded(() -> action.accept(outcome)));
    }

    void reallyEnded(@Nullable Failure failure) {
        long endedAt = method.clock.nanoTime();
        realEnd.complete(failure);
        then(() -> {
            long left = endedAt + waited - method.clock.nanoTime();
            if (left > 0) {
                after(left, () -> endAs(failure, endedAt));
            } else {
                endAs(failure, endedAt);
            }
            return null;
        });
        endWithThePeriod();
    }

    /** For an attempt that has no real work behind it, or none any more. */
    private void endWithThePeriod() {
        if (!isOver()) {
            Registration watch = period.whenEnded(this::drop);
            whenOver(outcome -> watch.close());
        }
    }

    private void endAs(@Nullable Failure real, long endedAt) {
        Limit set = limit;
        // The limit's timer may be late.
        if (set != null && endedAt + waited - set.at > 0) {
            timeOut(set);
        } else {
            end.complete(real);
        }
    }

    private void timeOut(Limit passed) {
        if (end.complete(passed.timeout.get())) {
            count(passed.action);
        }
    }

    /** Nothing that goes wrong here, such as a key that cannot be worked out, may reach the caller. */
    void guarded(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException thrown) {
            leaveOut(thrown);
        }
    }

    private void leaveOut(Throwable thrown) {
        method.logOnce("was thrown for an observed policy. Enforced, that would have failed the call.", thrown);
        drop();
    }

    /** Ends it with nothing counted, and nothing learnt. */
    private void drop() {
        end.complete(refusal(StopReason.REJECTED.tag()));
    }

    private Registration later(long nanos, Runnable task) {
        return method.platform.upkeepAfter(Math.max(0, nanos), task);
    }

    private Failure refusal(String reason) {
        return Failure.rejected(new CallRejectedException(method.site.dependency(), reason, Duration.ZERO));
    }

    private record Limit(long at, String action, Supplier<Failure> timeout) {}
}
