package dev.ballast.resilience.internal.policy.hedge;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.policy.retry.RetryBudget;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The legs of one hedged attempt. The first answer wins; a failure wins only when no leg is left. */
final class HedgeRace {

    /** How a driver runs a leg. */
    interface Launcher {
        /** Returns false if there is no thread for it. */
        boolean launch(CancellationScope leg, long now, Consumer<@Nullable Object> done);
    }

    private final MethodContext method;
    private final AsyncContext async;
    private final long delay;
    private final Launcher launcher;
    private final RetryBudget.Account budget;
    private final @Nullable AtomicReference<@Nullable CancellationScope> writer;
    private final CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();
    private final List<CancellationScope> running = new ArrayList<>(2);
    private final List<CancellationScope> entered = new ArrayList<>(2);
    private int hedgesLeft;
    private boolean decided;
    private @Nullable Failure kept;
    private volatile Registration timer = () -> {};

    HedgeRace(
            MethodContext method,
            AsyncContext async,
            RetryBudget shared,
            int maxHedges,
            long delay,
            Launcher launcher) {
        this.method = method;
        this.async = async;
        this.hedgesLeft = maxHedges;
        this.delay = delay;
        this.launcher = launcher;
        budget = shared.account(shared.openingBalance(method.clock.nanoTime()), maxHedges);
        writer = method.site.idempotency() == Idempotency.NATURAL ? null : new AtomicReference<>();
    }

    CompletableFuture<@Nullable Object> outcome() {
        return outcome;
    }

    /** Returns false if the first leg could not be launched. */
    boolean start(long now) {
        CancellationScope first = Objects.requireNonNull(enter());
        schedule();
        if (launcher.launch(first, now, result -> ended(first, result))) {
            return true;
        }
        abandon();
        return false;
    }

    void abandon() {
        synchronized (this) {
            decided = true;
        }
        cancelLegs();
        outcome.thenAccept(DiscardedResults::outcome);
    }

    private void schedule() {
        timer = method.platform.scheduler().schedule(delay, () -> async.runLater(this::hedge));
    }

    private void hedge() {
        long now = method.clock.nanoTime();
        Scope scope = async.scope();
        boolean pointless = scope.cancelled()
                || scope.timeLeft(now) <= 0
                || (writer != null && writer.get() != null)
                || !method.target.repeatable(MethodContext.input(scope));
        if (pointless || !takeHedge() || !budget.trySpend(now)) {
            return;
        }
        CancellationScope leg = enter();
        if (leg != null) {
            method.counters.named(HedgePolicy.HEDGES).increment();
            if (hedgesLeft() > 0) {
                schedule();
            }
            if (!launcher.launch(leg, now, result -> ended(leg, result))) {
                ended(leg, method.reject(MethodContext.POOL_FULL, 0));
            }
        }
    }

    private synchronized int hedgesLeft() {
        return hedgesLeft;
    }

    private synchronized boolean takeHedge() {
        return !decided && hedgesLeft-- > 0;
    }

    private synchronized @Nullable CancellationScope enter() {
        if (decided) {
            return null;
        }
        CancellationScope leg = CancellationScope.forHedgeLeg(async.scope(), method.platform.cancellations(), writer);
        running.add(leg);
        entered.add(leg);
        return leg;
    }

    private void ended(CancellationScope leg, @Nullable Object result) {
        leg.finish();
        Object winner = result;
        Object loser;
        boolean wins;
        synchronized (this) {
            running.remove(leg);
            Failure failure = Failure.in(result);
            boolean answer =
                    failure == null || failure.late() || failure.verdict().answered();
            // A real failure says more than the rejection or cancellation of another leg.
            boolean better = answer || kept == null || kept.evidence() == HealthEvidence.NONE;
            loser = decided || !better ? result : kept;
            if (!decided && !answer) {
                kept = better ? failure : kept;
                winner = kept;
            }
            wins = !decided && (answer || running.isEmpty());
            decided |= wins;
        }
        DiscardedResults.outcome(loser);
        if (wins) {
            cancelLegs();
            discardRepliesOfAllBut(leg);
            outcome.complete(winner);
        }
    }

    /** No leg enters once the race is decided. */
    private void discardRepliesOfAllBut(CancellationScope last) {
        for (CancellationScope leg : entered) {
            if (leg != last) {
                MethodContext.call(leg).discardReplies(leg);
            }
        }
    }

    private void cancelLegs() {
        timer.close();
        List<CancellationScope> losers;
        synchronized (this) {
            losers = List.copyOf(running);
        }
        for (CancellationScope leg : losers) {
            leg.forbidWrites();
            leg.cancel();
        }
    }
}
