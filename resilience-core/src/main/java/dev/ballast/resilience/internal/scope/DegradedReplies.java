package dev.ballast.resilience.internal.scope;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * What the replies to the attempts of one call have reported as degraded. That is recorded as soon as a reply comes, since
 * a stream or a handler may pass it on before the attempt ends. So it has to be withdrawn if the attempt is thrown away.
 * Reports beyond the first {@value #MAX_REPORTS} stand in any case.
 */
final class DegradedReplies {

    private static final int MAX_REPORTS = 64;

    private final List<Report> reports = new ArrayList<>(2);

    synchronized void add(Scope work, Degradation reported) {
        if (reports.size() < MAX_REPORTS) {
            reports.add(new Report(work, reported));
        }
    }

    synchronized boolean anyWithin(Scope attempt) {
        return reports.stream().anyMatch(report -> report.work.isWithin(attempt));
    }

    synchronized void withdrawWithin(Scope attempt) {
        for (Iterator<Report> each = reports.iterator(); each.hasNext(); ) {
            Report report = each.next();
            if (report.work.isWithin(attempt)) {
                each.remove();
                report.work.withdrawDegradation(report.degradation);
            }
        }
    }

    private record Report(Scope work, Degradation degradation) {}
}
