package dev.ballast.resilience.spring.internal.actuate.drill;

import dev.ballast.resilience.spring.internal.actuate.report.EndpointResponses;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.lang.Nullable;

/** Lists, starts and stops drills. Boot 3 knows an optional parameter only by Spring's own {@code Nullable}. */
@Endpoint(id = DrillsEndpoint.ID, defaultAccess = Access.READ_ONLY)
public final class DrillsEndpoint {
    public static final String ID = "drills";

    private final Drills drills;

    DrillsEndpoint(Drills drills) {
        this.drills = drills;
    }

    @ReadOperation
    public JsonFields drills() {
        return drills.list();
    }

    @WriteOperation
    public JsonFields start(
            @Selector String dependency,
            @Nullable String fault,
            @Nullable String share,
            @Nullable String delay,
            @Nullable String duration,
            @Nullable String marked,
            @Nullable String stopAfter) {
        return EndpointResponses.orThrow(
                drills.start(dependency, new DrillRequest(fault, share, delay, duration, marked, stopAfter), "JMX"),
                dependency);
    }

    @DeleteOperation
    public JsonFields stop(@Selector String dependency, @Nullable String id) {
        return EndpointResponses.orThrow(drills.stop(dependency, id, "JMX"), dependency);
    }
}
