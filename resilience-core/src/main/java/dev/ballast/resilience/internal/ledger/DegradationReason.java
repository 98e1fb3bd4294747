package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.Route;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One reason for degrading: the responses it touched, and its episodes now open. */
public final class DegradationReason {
    private static final OpenEpisode[] NONE = {};

    private final String name;
    private final LongAdder[] responses =
            Stream.generate(LongAdder::new).limit(Dimension.values().length).toArray(LongAdder[]::new);
    private final AtomicInteger dimensions = new AtomicInteger();
    private volatile OpenEpisode[] open = NONE;

    DegradationReason(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public long responses(Dimension dimension) {
        return responses[dimension.ordinal()].sum();
    }

    public long responses() {
        return Arrays.stream(responses).mapToLong(LongAdder::sum).sum();
    }

    public boolean active() {
        return open.length > 0;
    }

    /** Whether this dimension has been used with this reason, or is expected to be. */
    public boolean has(Dimension dimension) {
        return (dimensions.get() & 1 << dimension.ordinal()) != 0;
    }

    /** Returns true if the dimension is new to this reason. */
    boolean add(Dimension dimension) {
        int bit = 1 << dimension.ordinal();
        return !has(dimension) && (dimensions.getAndUpdate(known -> known | bit) & bit) == 0;
    }

    void countResponse(Dimension dimension) {
        responses[dimension.ordinal()].increment();
    }

    void resetCounts() {
        Arrays.stream(responses).forEach(LongAdder::reset);
    }

    @Nullable
    OpenEpisode episodeOf(Degradation degradation) {
        for (OpenEpisode episode : open) {
            if (episode.covers(degradation)) {
                return episode;
            }
        }
        return null;
    }

    /** Adds the route to the episode of a use, if that is still open. */
    void touched(Degradation use, Route route) {
        OpenEpisode episode = episodeOf(use);
        if (episode != null) {
            episode.touched(route);
        }
    }

    synchronized void opened(OpenEpisode episode) {
        open = episode.addedTo(open);
    }

    synchronized void closed(OpenEpisode episode) {
        open = episode.removedFrom(open);
    }
}
