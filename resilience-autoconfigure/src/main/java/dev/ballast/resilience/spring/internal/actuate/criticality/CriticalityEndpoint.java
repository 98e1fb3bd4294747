package dev.ballast.resilience.spring.internal.actuate.criticality;

import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** The criticality table as JSON, or as Markdown to commit. */
@Endpoint(id = "criticality")
public final class CriticalityEndpoint {
    private final Supplier<CriticalityTable> criticality;

    CriticalityEndpoint(Supplier<CriticalityTable> criticality) {
        this.criticality = criticality;
    }

    @ReadOperation
    public JsonFields criticality() {
        CriticalityTable table = criticality.get();
        JsonFields routes = new JsonFields();
        JsonFields implied = new JsonFields();
        for (RouteCriticality route : table.routes()) {
            routes.with(route.name(), uses(route));
            implied.with(route.name(), implied(route, table));
        }
        return new JsonFields()
                .with(
                        "dependencies",
                        table.rows().stream().map(CriticalityEndpoint::describe).toList())
                .with("infrastructure", table.infrastructure())
                .with("implied", table.hasFigures() ? describe(table.implied()) : null)
                .with("ifAllCritical", table.hasFigures() ? describe(table.ifAllCritical()) : null)
                .with("withoutAvailability", table.withoutAvailability())
                .with("routes", routes)
                .with("impliedByRoute", implied);
    }

    @ReadOperation(produces = "text/markdown;charset=UTF-8")
    public String markdown() {
        return CriticalityMarkdown.of(criticality.get());
    }

    private static JsonFields uses(RouteCriticality route) {
        JsonFields uses = new JsonFields();
        route.uses()
                .forEach((dependency, use) -> uses.section(dependency)
                        .with("calls", use.calls())
                        .with("survived", use.survived())
                        .with("failed", use.failed()));
        return uses;
    }

    private static JsonFields implied(RouteCriticality route, CriticalityTable table) {
        CriticalityTable.Estimate estimate = table.implied(route);
        return (estimate == null ? new JsonFields() : describe(estimate))
                .with("measuredCritical", route.measured())
                .with("assumedCritical", route.assumed())
                .with("withoutAvailability", table.withoutAvailability(route));
    }

    private static JsonFields describe(CriticalityTable.Row row) {
        DependencyProfile profile = row.profile();
        JsonFields fields = new JsonFields()
                .with("name", profile.name())
                .with("criticality", profile.criticality())
                .with("declared", profile.declaresCriticality())
                .with("availability", row.availability());
        return profile.describe(fields).with("maxStaleness", row.maxStaleness()).with("lastDrill", row.lastDrill());
    }

    private static JsonFields describe(CriticalityTable.Estimate estimate) {
        return new JsonFields()
                .with("availability", estimate.availability())
                .with("downtimeMinutesPerMonth", estimate.downtimeMinutes());
    }
}
