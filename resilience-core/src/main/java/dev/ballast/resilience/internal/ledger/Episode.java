package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.Dimension;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One degradation from its first use on, as it stood when it was read. For a dependency that fails responses, each of
 * those is a use.
 *
 * @param dimension of the latest use, as are the cause and the stop reason
 * @param drill whether a drill was running at the latest use, or at one within the quiet period before it
 * @param until absent while it is active. Then the time of the first good answer after the last use, or for a note that use
 * @param noCallsSince present if it is active, and its dependency has not been called for a while
 * @param answeringSince present if it is active, and good answers have begun since the last use
 * @param origin the dependency inside this one's calls whose failure they passed on. It is kept while a breaker, a throttle
 *     or a bulkhead turns the calls away.
 * @param routes the first 20 whose responses it touched
 * @param uses how often each dimension was given up
 */
public record Episode(
        String reason,
        @Nullable String dependency,
        Dimension dimension,
        String cause,
        @Nullable String stopReason,
        boolean drill,
        Instant since,
        Instant lastSeen,
        @Nullable Instant until,
        @Nullable Instant noCallsSince,
        @Nullable Instant answeringSince,
        @Nullable String origin,
        List<String> routes,
        Map<Dimension, Long> uses) {

    public static final int MAX_ROUTES = 20;

    public long count() {
        return uses.values().stream().mapToLong(Long::longValue).sum();
    }
}
