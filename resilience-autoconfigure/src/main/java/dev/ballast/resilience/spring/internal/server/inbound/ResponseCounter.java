package dev.ballast.resilience.spring.internal.server.inbound;

import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import java.util.function.Supplier;

/** Ends requests and enters them in the ledger. Only the first report of a request counts. */
public final class ResponseCounter {

    private final Ledger ledger;

    ResponseCounter(Ledger ledger) {
        this.ledger = ledger;
    }

    /** @param status as in HTTP, and 500 for a response that broke off */
    public void answered(RequestScope scope, int status) {
        if (status >= 400 && status < 500) {
            scope.markTurnedDown();
        }
        answered(scope, status >= 500);
    }

    public void answered(RequestScope scope, boolean failed) {
        if (!scope.close()) {
            return;
        }
        if (failed && scope.shortOfCallerDeadline()) {
            excuse(scope);
        } else {
            ledger.responded(scope, failed, ledger.clock().nanoTime());
        }
    }

    /**
     * Returns true, and counts the request, if its deadline has passed already. Its handler must then not run.
     *
     * @param route asked only in that case
     */
    public boolean endIfOutOfTime(RequestScope scope, Supplier<Route> route) {
        Deadline deadline = scope.deadline();
        boolean passed = deadline != null && deadline.timeLeft() <= 0;
        if (passed) {
            scope.routeTo(route.get());
            outOfTime(scope);
        }
        return passed;
    }

    /** The deadline passed, or would have, before the handler could start. */
    void outOfTime(RequestScope scope) {
        Deadline deadline = scope.deadline();
        unanswered(scope, deadline != null && !deadline.callerSet());
    }

    /** The caller stopped waiting. That counts as a failure only if the server's own deadline had passed by then. */
    public void callerLeft(RequestScope scope) {
        Deadline deadline = scope.deadline();
        unanswered(scope, deadline != null && !deadline.callerSet() && deadline.timeLeft() <= 0);
    }

    private void unanswered(RequestScope scope, boolean ourFault) {
        if (ourFault) {
            answered(scope, true);
        } else if (scope.close()) {
            excuse(scope);
        }
    }

    private void excuse(RequestScope scope) {
        if (scope.mark() == null) {
            ledger.excused();
        }
    }
}
