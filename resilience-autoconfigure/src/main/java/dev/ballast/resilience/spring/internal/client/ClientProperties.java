package dev.ballast.resilience.spring.internal.client;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * Outgoing HTTP requests.
 *
 * @param deadlineHosts Hosts that are sent X-Deadline-Ms: names such as "prices", or patterns such as
 *     "*.svc.cluster.local". Every host when unset; no host with "none" or an empty list.
 * @param policies Policies for every request to a host that no dependency lists. Each such host is a dependency.
 *     Any of time-limit, retry, hedge, throttle, breaker, rate-limit and bulkhead.
 */
@ConfigurationProperties("resilience.client")
public record ClientProperties(
        @Nullable List<String> deadlineHosts, @Nullable List<String> policies) {}
