package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.internal.scope.Degradation;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The reasons seen so far. They become meter tags, so there are at most 1,000 from dependencies and 100 from the
 * application's notes, and any further ones count as {@code other}. Those of other services have bounds of their own,
 * in {@link DownstreamReasons}.
 */
final class ReasonRegistry {
    static final int MAX_OF_DEPENDENCIES = 1000;
    static final int MAX_OF_NOTES = 100;
    static final int MAX_LENGTH = 200;
    static final String OTHER = "other";

    private final Map<String, DegradationReason> known = new ConcurrentHashMap<>();
    private final AtomicInteger ofDependencies = new AtomicInteger();
    private final AtomicInteger ofNotes = new AtomicInteger();
    private final AtomicBoolean warned = new AtomicBoolean();

    DegradationReason of(String text, boolean noted) {
        DegradationReason reason = known.get(text);
        return reason != null ? reason : admit(printable(text), noted);
    }

    DegradationReason of(Degradation degradation) {
        return degradation.downstream()
                ? known.computeIfAbsent(degradation.reason(), DegradationReason::new)
                : of(degradation.reason(), degradation.dependency() == null);
    }

    Collection<DegradationReason> all() {
        return Collections.unmodifiableCollection(known.values());
    }

    private DegradationReason admit(String name, boolean noted) {
        AtomicInteger taken = noted ? ofNotes : ofDependencies;
        int bound = noted ? MAX_OF_NOTES : MAX_OF_DEPENDENCIES;
        DegradationReason reason = known.computeIfAbsent(
                name,
                key -> taken.getAndUpdate(n -> Math.min(bound, n + 1)) < bound ? new DegradationReason(key) : null);
        if (reason != null) {
            return reason;
        }
        if (warned.compareAndSet(false, true)) {
            EpisodeLog.LOG.warn(
                    "There are more than {} reasons for degrading; further ones count as '{}'. Keep ids and other changing text out of reasons.",
                    bound,
                    OTHER);
        }
        return known.computeIfAbsent(OTHER, DegradationReason::new);
    }

    /** One line of bounded length, so that a name can neither forge a log line nor fill the heap. */
    static String printable(String text) {
        StringBuilder line = new StringBuilder();
        text.codePoints()
                .limit(MAX_LENGTH)
                .map(c -> Character.isISOControl(c) || c == 0x2028 || c == 0x2029 ? '_' : c)
                .forEach(line::appendCodePoint);
        return line.toString();
    }
}
