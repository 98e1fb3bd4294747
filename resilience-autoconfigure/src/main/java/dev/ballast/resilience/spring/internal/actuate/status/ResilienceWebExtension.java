package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.spring.internal.actuate.report.EndpointResponses;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.lang.Nullable;

/** Adds what only HTTP has: a status, and a caller. */
@EndpointWebExtension(endpoint = ResilienceEndpoint.class)
public final class ResilienceWebExtension {
    private final ResilienceEndpoint endpoint;

    ResilienceWebExtension(ResilienceEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @ReadOperation
    public WebEndpointResponse<JsonFields> dependency(@Selector String dependency) {
        return EndpointResponses.orUnknown(endpoint.find(dependency), dependency);
    }

    @WriteOperation
    public WebEndpointResponse<JsonFields> override(
            @Selector String dependency,
            @Nullable String setting,
            @Nullable String value,
            @Nullable String duration,
            SecurityContext security) {
        return EndpointResponses.ofWrite(
                () -> endpoint.override(dependency, setting, value, duration, EndpointResponses.caller(security)),
                dependency);
    }

    @DeleteOperation
    public WebEndpointResponse<JsonFields> reset(@Selector String dependency, SecurityContext security) {
        return EndpointResponses.orUnknown(endpoint.reset(dependency, EndpointResponses.caller(security)), dependency);
    }
}
