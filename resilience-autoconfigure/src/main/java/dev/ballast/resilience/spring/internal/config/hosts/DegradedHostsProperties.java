package dev.ballast.resilience.spring.internal.config.hosts;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The replies of other services, over HTTP and gRPC.
 *
 * @param degradedHosts Hosts that are believed when a reply says in X-Degraded that it is degraded: names such as "catalog",
 *     or patterns such as "*.svc.cluster.local". Every host when unset; no host with "none" or an empty list.
 */
@ConfigurationProperties("resilience.client")
public record DegradedHostsProperties(@Nullable List<String> degradedHosts) {}
