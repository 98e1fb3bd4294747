package dev.ballast.resilience.internal.policy.ratelimit;

import dev.ballast.resilience.internal.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * This instance's side of one bucket in the store. One exchange with it is under way at a time, and the calls that come
 * meanwhile go together in the next. So only instances compete for the bucket, and never the threads of one.
 */
final class SharedBucket {

    final Allowance allowance;

    private final @Nullable String name;
    private final StoreLink link;
    private final Clock clock;
    private List<PermitRequest> queued = new ArrayList<>();
    private boolean exchanging;
    private @Nullable CompletableFuture<?> upkeep;

    SharedBucket(@Nullable String name, StoreLink link, Clock clock) {
        this.name = name;
        this.link = link;
        this.clock = clock;
        allowance = new Allowance(link.rate(), clock.nanoTime());
    }

    void ask(PermitRequest request) {
        boolean idle;
        CompletableFuture<?> inTheWay;
        synchronized (this) {
            queued.add(request);
            idle = !exchanging;
            exchanging = true;
            inTheWay = upkeep;
            upkeep = null;
        }
        if (idle) {
            sendQueued();
        } else if (inTheWay != null) {
            // It was allowed longer only because no call waited for it.
            link.within(link.timeout(), inTheWay);
        }
    }

    /** Tells the bucket what the allowance knows, and the other way round, unless calls are doing that. */
    CompletableFuture<?> reconcile() {
        CompletableFuture<RateStore.Answer> answer = new CompletableFuture<>();
        synchronized (this) {
            if (exchanging) {
                return CompletableFuture.completedFuture(null);
            }
            exchanging = true;
            upkeep = answer;
        }
        return exchange(List.of(), link.timeoutOfUpkeep(), answer);
    }

    private void sendQueued() {
        for (List<PermitRequest> calls = dequeue(); !calls.isEmpty(); calls = dequeue()) {
            if (link.isInUse()) {
                long waited = clock.nanoTime() - calls.get(0).arrivedAt;
                exchange(calls, link.timeout() - waited, new CompletableFuture<>());
                return;
            }
            link.answered(calls.size());
            calls.forEach(PermitRequest::decideLocally);
        }
    }

    private synchronized List<PermitRequest> dequeue() {
        upkeep = null;
        exchanging = !queued.isEmpty();
        if (!exchanging) {
            return List.of();
        }
        List<PermitRequest> calls = queued;
        queued = new ArrayList<>();
        return calls;
    }

    private CompletableFuture<?> exchange(
            List<PermitRequest> calls, long timeout, CompletableFuture<RateStore.Answer> pending) {
        link.buckets.take(name, link.rate(), () -> order(calls, pending)).whenComplete((answer, failure) -> {
            if (failure == null) {
                pending.complete(answer);
            } else {
                pending.completeExceptionally(failure);
            }
        });
        return link.within(timeout, pending).whenComplete((answer, failure) -> {
            link.answered(calls.size());
            if (failure == null) {
                apply(answer, calls);
            } else {
                calls.forEach(PermitRequest::decideLocally);
            }
            sendQueued();
        });
    }

    private RateStore.Order order(List<PermitRequest> calls, CompletableFuture<?> pending) {
        if (pending.isDone()) {
            throw new CancellationException("Nothing waits for this exchange any more");
        }
        long now = clock.nanoTime();
        return allowance.order(
                now, calls.stream().mapToLong(call -> call.patience(now)).toArray());
    }

    private void apply(RateStore.Answer answer, List<PermitRequest> calls) {
        long then = answer.order().madeAt();
        int price = link.price();
        for (int i = 0; i < calls.size(); i++) {
            long wait = answer.waits()[i];
            boolean granted = wait <= answer.order().patience()[i];
            calls.get(i)
                    .decide(
                            then,
                            patience -> granted ? Math.max(wait, allowance.granted(price, patience, then)) : wait);
        }
        allowance.saw(answer.left(), answer.order());
    }
}
