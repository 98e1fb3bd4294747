package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The dependencies whose failure fails responses, now and lately. Each has episodes, like a degradation. */
public final class FailingDependencies {
    private final EpisodeTracker episodes;

    FailingDependencies(EpisodeTracker episodes) {
        this.episodes = episodes;
    }

    /** Oldest first. An episode's count is that of the responses which it failed. */
    public List<Episode> active() {
        return episodes.active();
    }

    /** Those that have ended, latest first. */
    public List<Episode> recent() {
        return episodes.recent();
    }

    void failedAResponse(FailedCall culprit, DependencyHealth health, @Nullable Route route, long now) {
        String name = culprit.dependency();
        Degradation use =
                new Degradation(name, name, Dimension.COMPLETENESS, culprit.cause(), null, culprit.drill(), false);
        episodes.use(health.failing, use, now);
        if (route != null) {
            health.failing.touched(use, route);
        }
    }

    void reset() {
        episodes.reset();
    }
}
