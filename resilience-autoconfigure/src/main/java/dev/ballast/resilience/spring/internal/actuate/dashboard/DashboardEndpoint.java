package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.lang.Nullable;
import org.springframework.util.MimeTypeUtils;

/** The page, its files and its data. Nothing is inline, so a policy of {@code default-src 'self'} allows all of it. */
@WebEndpoint(id = DashboardEndpoint.ID)
public final class DashboardEndpoint {
    static final String ID = "ballast";

    private final DashboardLinks links;
    private final DashboardState snapshot;
    private final DependencyDetails details;
    private final RouteMap map;

    DashboardEndpoint(DashboardLinks links, DashboardState snapshot, DependencyDetails details, RouteMap map) {
        this.links = links;
        this.snapshot = snapshot;
        this.details = details;
        this.map = map;
    }

    @ReadOperation(produces = "text/html;charset=UTF-8")
    public WebEndpointResponse<Object> page() {
        return DashboardAssets.page(links.self());
    }

    /** Boot 3 knows an optional parameter only by Spring's own {@code Nullable}. */
    @ReadOperation(produces = {"application/json", "text/css", "text/javascript", "image/svg+xml"})
    public WebEndpointResponse<Object> part(
            @Selector String part, @Nullable String dependency, @Nullable String route, @Nullable String filter) {
        return switch (part) {
            case "state" -> new WebEndpointResponse<>(snapshot.take(), MimeTypeUtils.APPLICATION_JSON);
            case "details" -> details(dependency);
            case "map" -> new WebEndpointResponse<>(map(dependency, route, filter), MimeTypeUtils.APPLICATION_JSON);
            case "csrf" -> new WebEndpointResponse<>(CsrfTokens.header(), MimeTypeUtils.APPLICATION_JSON);
            default -> DashboardAssets.file(part);
        };
    }

    private JsonFields map(@Nullable String dependency, @Nullable String route, @Nullable String filter) {
        if (route != null) {
            return map.ofRoute(route);
        }
        return dependency == null ? map.matching(filter == null ? "" : filter) : map.ofDependency(dependency);
    }

    private WebEndpointResponse<Object> details(@Nullable String dependency) {
        JsonFields found = dependency == null ? null : details.of(dependency);
        return found == null
                ? new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND)
                : new WebEndpointResponse<>(found, MimeTypeUtils.APPLICATION_JSON);
    }
}
