package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.spring.internal.actuate.report.WriteAccess;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.util.StringUtils;

/** Addresses relative to the page, so that they hold under any context path, management port or proxy prefix. */
final class DashboardLinks {
    private final ObjectProvider<PathMappedEndpoints> endpoints;
    private final ObjectProvider<EndpointAccessResolver> resolvers;

    DashboardLinks(ObjectProvider<PathMappedEndpoints> endpoints, ObjectProvider<EndpointAccessResolver> resolvers) {
        this.endpoints = endpoints;
        this.resolvers = resolvers;
    }

    String self() {
        List<String> own = segments(DashboardEndpoint.ID);
        return "./" + (own.isEmpty() ? DashboardEndpoint.ID : own.get(own.size() - 1));
    }

    /** Null unless that endpoint is exposed and accepts writes. */
    @Nullable
    String writesOf(String endpoint) {
        List<String> target = segments(endpoint);
        if (target.isEmpty() || !WriteAccess.isOpen(endpoint, resolvers)) {
            return null;
        }
        return "./" + "../".repeat(Math.max(0, segments(DashboardEndpoint.ID).size() - 1)) + String.join("/", target);
    }

    private List<String> segments(String endpoint) {
        PathMappedEndpoints mapped = endpoints.getIfUnique();
        String path = mapped == null ? null : mapped.getRootPath(EndpointId.of(endpoint));
        return Stream.of(StringUtils.tokenizeToStringArray(path, "/"))
                .map(segment ->
                        URLEncoder.encode(segment, StandardCharsets.UTF_8).replace("+", "%20"))
                .toList();
    }
}
