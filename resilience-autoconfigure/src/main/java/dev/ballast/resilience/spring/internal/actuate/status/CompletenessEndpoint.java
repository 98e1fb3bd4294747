package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.ledger.route.RouteCounts;
import dev.ballast.resilience.internal.ledger.slo.BurnRateWindow;
import dev.ballast.resilience.internal.ledger.slo.Objective;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.spring.internal.actuate.report.InstanceName;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Both indicators of this instance, with their budgets and burn rates. */
@Endpoint(id = "completeness")
public final class CompletenessEndpoint {
    private final Ledger ledger;

    public CompletenessEndpoint(Ledger ledger) {
        this.ledger = ledger;
    }

    public static JsonFields describe(ResponseTotals totals) {
        return new JsonFields()
                .with("total", totals.total())
                .with("complete", totals.complete())
                .with("degraded", totals.degraded())
                .with("failed", totals.failed());
    }

    /** The counts, and the ratio of each indicator. */
    public static JsonFields withIndicators(ResponseTotals totals, Ledger ledger) {
        JsonFields fields = describe(totals);
        for (Objective objective : ledger.settings().objectives()) {
            fields.with(objective.indicator().tag(), objective.ratio(totals));
        }
        return fields;
    }

    @ReadOperation
    public JsonFields completeness() {
        return with(ledger.byReason(), byRoute());
    }

    /** For a reader that asks often: without the routes, and with only the reasons that are given. */
    public JsonFields summary(Map<String, Long> byReason) {
        return with(byReason, null);
    }

    private JsonFields with(Map<String, Long> byReason, @Nullable JsonFields byRoute) {
        ResponseTotals totals = ledger.responses().sinceStart();
        JsonFields response = new JsonFields().with("responses", describe(totals));
        for (Objective objective : ledger.settings().objectives()) {
            response.with(objective.indicator().tag(), describe(objective, totals));
        }
        return response.with("byReason", byReason)
                .with("byRoute", byRoute)
                .with("unattributed", ledger.unattributed())
                .with("excused", ledger.excusedCount())
                .with("scope", "this instance since its start")
                .with("instance", InstanceName.name())
                .with("since", ledger.since());
    }

    private JsonFields byRoute() {
        JsonFields routes = new JsonFields();
        for (RouteCounts route : ledger.routes()) {
            ResponseTotals totals = route.totals();
            if (totals.total() > 0) {
                JsonFields fields = withIndicators(totals, ledger);
                routes.with(
                        route.route().name(),
                        fields.with("byReason", route.byReason()).with("failedBy", route.failedBy()));
            }
        }
        return routes;
    }

    private JsonFields describe(Objective objective, ResponseTotals totals) {
        long now = ledger.clock().nanoTime();
        JsonFields burnRates = new JsonFields();
        for (BurnRateWindow window : BurnRateWindow.values()) {
            burnRates.with(window.tag(), objective.burnRate(ledger.responses().within(window, now)));
        }
        return new JsonFields()
                .with("objective", objective.target())
                .with("ratio", objective.ratio(totals))
                .with("budgetRemaining", objective.budgetRemaining(totals))
                .with("burnRates", burnRates);
    }
}
