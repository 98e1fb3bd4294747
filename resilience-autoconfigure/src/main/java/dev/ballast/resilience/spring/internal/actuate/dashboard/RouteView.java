package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.ledger.route.RouteCounts;
import dev.ballast.resilience.internal.ledger.route.RouteTrouble;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import dev.ballast.resilience.spring.internal.actuate.status.CompletenessEndpoint;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One route as it stands at a refresh.
 *
 * @param trouble absent if nothing has hurt it in the last minute
 */
record RouteView(RouteCounts counts, @Nullable RouteTrouble trouble) {
    /** Those that fail now, then those that are degraded, each by the number of such responses. */
    static final Comparator<RouteView> WORST_FIRST = Comparator.comparing(
                    (RouteView route) -> route.trouble != null && route.trouble.fails())
            .thenComparing(route -> route.trouble != null)
            .thenComparingLong(route -> route.lately().failed())
            .thenComparingLong(route -> route.lately().degraded())
            .reversed();

    private static final int MAX_HURT = 20;
    private static final int MAX_NAMES = 5;

    static Stream<RouteView> all(Ledger ledger, long now) {
        return ledger.routes().stream().map(counts -> new RouteView(counts, counts.trouble(now)));
    }

    /** The worst of those that are hurt now, and how many there are. */
    static JsonFields hurt(Ledger ledger, long now) {
        List<RouteView> hurt = all(ledger, now)
                .filter(route -> route.trouble != null)
                .sorted(WORST_FIRST)
                .toList();
        return new JsonFields()
                .with("count", hurt.size())
                .with(
                        "worst",
                        hurt.stream()
                                .limit(MAX_HURT)
                                .map(route -> route.describe(ledger))
                                .toList());
    }

    String name() {
        return counts.route().name();
    }

    /** {@code failing}, {@code degraded}, or null if it is not hurt now. */
    @Nullable
    String status() {
        if (trouble == null) {
            return null;
        }
        return trouble.fails() ? "failing" : "degraded";
    }

    JsonFields describe(Ledger ledger) {
        JsonFields fields = new JsonFields()
                .with("name", name())
                .with("status", status())
                .with("sinceStart", CompletenessEndpoint.withIndicators(counts.totals(), ledger));
        if (trouble != null) {
            fields.with(
                    "lastMinute",
                    CompletenessEndpoint.withIndicators(trouble.responses(), ledger)
                            .with(
                                    "reasons",
                                    trouble.reasons().stream().limit(MAX_NAMES).toList())
                            .with(
                                    "failedBy",
                                    trouble.failedBy().stream().limit(MAX_NAMES).toList())
                            .with(
                                    "more",
                                    Math.max(
                                                    trouble.reasons().size(),
                                                    trouble.failedBy().size())
                                            > MAX_NAMES)
                            .with("shed", trouble.shed())
                            .with("unblamed", trouble.unblamed()));
        }
        return fields;
    }

    private ResponseTotals lately() {
        return trouble == null ? ResponseTotals.NONE : trouble.responses();
    }
}
