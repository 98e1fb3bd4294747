package dev.ballast.resilience.internal.policy.bulkhead;

import dev.ballast.resilience.internal.pipeline.gate.Nest;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.policy.bulkhead.Bulkhead.Waiter;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls that wait for a bulkhead's permit, in their order. Permits are granted under this object's lock. */
final class WaitingLine {

    volatile int length;
    /** The bulkhead with the settings in force. A waiter may have come under earlier ones. */
    volatile Bulkhead latest;

    private final Set<Waiter> waiters = new LinkedHashSet<>();

    WaitingLine(Bulkhead first) {
        latest = first;
    }

    synchronized boolean enqueue(Waiter waiter, int maxLength) {
        boolean room = waiters.size() < maxLength && waiters.add(waiter);
        length = waiters.size();
        return room;
    }

    /** Gives the first waiter a permit, if there is one, and returns that waiter. */
    synchronized @Nullable Waiter grantNext() {
        if (waiters.isEmpty()) {
            return null;
        }
        Waiter first = waiters.iterator().next();
        Bulkhead own = first.bulkhead();
        Bulkhead newest = latest;
        Permit permit = (own == newest || own.limit() > newest.limit() ? own : newest).tryAcquire();
        if (permit == null) {
            return null;
        }
        first.granted = permit;
        leave(first);
        return first;
    }

    /** The same with the slot of an attempt, for the first waiter that runs inside it. */
    synchronized @Nullable Waiter grantLoan(Nest lender) {
        Waiter first = waiters.stream()
                .filter(waiter -> waiter.around.contains(lender))
                .findFirst()
                .orElse(null);
        if (first == null || !lender.borrow()) {
            return null;
        }
        first.borrowFrom(lender);
        leave(first);
        return first;
    }

    synchronized void leave(Waiter waiter) {
        waiters.remove(waiter);
        length = waiters.size();
    }
}
