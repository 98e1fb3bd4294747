package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.internal.ledger.DependencyHealth;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.scope.Degradation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** The one word that the page has for a dependency. It is the status of its health, unless that would mislead. */
final class Condition {
    /** One that fails every other call has good answers all the time, and is not recovering. */
    private static final Duration WITHOUT_TROUBLE = Duration.ofSeconds(2);

    private Condition() {}

    /** @param episodes those of the dependency that are active */
    static String of(DependencyState dependency, DependencyHealth.Status status, List<Episode> episodes, Instant now) {
        if (dependency.blocked()) {
            return "blocked";
        }
        if (episodes.isEmpty()) {
            return status.tag();
        }
        if (episodes.stream().allMatch(episode -> isRecovering(episode, now))) {
            return "recovering";
        }
        if (episodes.stream().allMatch(Condition::isPassedOn)) {
            return "incomplete";
        }
        boolean onlyBlocked =
                episodes.stream().allMatch(episode -> episode.cause().equals(MethodContext.BLOCKED));
        return onlyBlocked && wasBlockedItself(dependency) ? "unblocked" : status.tag();
    }

    /** Whether good answers have begun, and only the quiet period is left. */
    static boolean isRecovering(Episode episode, Instant now) {
        return episode.answeringSince() != null
                && episode.noCallsSince() == null
                && !episode.lastSeen().plus(WITHOUT_TROUBLE).isAfter(now);
    }

    /** Whether the dependency has answered, and has reported this of itself. */
    static boolean isPassedOn(Episode episode) {
        return episode.cause().equals(Degradation.DOWNSTREAM);
    }

    /** The rejection that it fell back from may be that of another dependency, which it calls. */
    private static boolean wasBlockedItself(DependencyState dependency) {
        LongAdder rejections = dependency.counters().allRejections().get(MethodContext.BLOCKED);
        return rejections != null && rejections.sum() > 0;
    }
}
