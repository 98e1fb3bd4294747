package dev.ballast.resilience.spring.internal.actuate.drill;

import dev.ballast.resilience.spring.internal.actuate.report.EndpointResponses;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.lang.Nullable;

/** Adds what only HTTP has: a status, and a caller. */
@EndpointWebExtension(endpoint = DrillsEndpoint.class)
public final class DrillsWebExtension {
    private final Drills drills;

    DrillsWebExtension(Drills drills) {
        this.drills = drills;
    }

    @WriteOperation
    public WebEndpointResponse<JsonFields> start(
            @Selector String dependency,
            @Nullable String fault,
            @Nullable String share,
            @Nullable String delay,
            @Nullable String duration,
            @Nullable String marked,
            @Nullable String stopAfter,
            SecurityContext security) {
        return EndpointResponses.ofWrite(
                () -> drills.start(
                        dependency,
                        new DrillRequest(fault, share, delay, duration, marked, stopAfter),
                        EndpointResponses.caller(security)),
                dependency);
    }

    @DeleteOperation
    public WebEndpointResponse<JsonFields> stop(
            @Selector String dependency, @Nullable String id, SecurityContext security) {
        return EndpointResponses.orUnknown(drills.stop(dependency, id, EndpointResponses.caller(security)), dependency);
    }
}
