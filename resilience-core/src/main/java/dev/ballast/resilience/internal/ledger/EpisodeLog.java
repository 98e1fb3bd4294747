package dev.ballast.resilience.internal.ledger;

import java.time.Duration;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One line when a degradation or a failure starts and one when it ends. */
final class EpisodeLog implements LedgerListener {
    /** The manual gives this logger's name, so the name does not follow the package. */
    static final Logger LOG = LoggerFactory.getLogger("dev.ballast.resilience.internal.degradation.Ledger");

    @Override
    public void started(Episode episode) {
        String dependency = episode.dependency();
        LOG.warn(
                "Degradation started: reason={}{} dimension={} cause={}{}{}",
                episode.reason(),
                dependency == null ? "" : " dependency=" + ReasonRegistry.printable(dependency),
                episode.dimension(),
                episode.cause(),
                episode.stopReason() == null ? "" : " retries-stopped=" + episode.stopReason(),
                drill(episode));
    }

    @Override
    public void ended(Episode episode) {
        LOG.info(
                "Degradation ended: reason={} lasted={}s count={}{}",
                episode.reason(),
                seconds(episode),
                episode.count(),
                drill(episode));
    }

    @Override
    public void startedFailing(Episode episode) {
        LOG.warn(
                "Dependency fails responses: dependency={} cause={}{}",
                episode.reason(),
                episode.cause(),
                drill(episode));
    }

    @Override
    public void endedFailing(Episode episode) {
        LOG.info(
                "Dependency answers again: dependency={} lasted={}s failed-responses={}{}",
                episode.reason(),
                seconds(episode),
                episode.count(),
                drill(episode));
    }

    private static long seconds(Episode ended) {
        return Duration.between(ended.since(), Objects.requireNonNull(ended.until()))
                .toSeconds();
    }

    private static String drill(Episode episode) {
        return episode.drill() ? " (drill)" : "";
    }
}
