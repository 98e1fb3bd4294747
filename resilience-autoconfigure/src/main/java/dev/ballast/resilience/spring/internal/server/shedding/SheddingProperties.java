package dev.ballast.resilience.spring.internal.server.shedding;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Load shedding at the server's entry.
 *
 * @param enabled Whether to refuse requests that the server has no capacity for, the least important first.
 * @param observe Whether it only counts what it would have refused, and queues, refuses and skips nothing.
 * @param maxConcurrent Requests that may run at once. When unset, a limit applies only in an overload.
 * @param maxQueueAge Longest wait for a free slot. With zero, no request waits.
 * @param priorityHeader Request header in which a trusted caller gives the importance: critical, normal, low or
 *     background.
 * @param trustedCallers IP addresses and CIDR blocks of the callers whose priority header counts.
 */
@ConfigurationProperties("resilience.shedding")
record SheddingProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("false") boolean observe,
        @Nullable Integer maxConcurrent,
        @DefaultValue("100ms") Duration maxQueueAge,
        @DefaultValue("X-Priority") String priorityHeader,
        @DefaultValue List<String> trustedCallers) {}
